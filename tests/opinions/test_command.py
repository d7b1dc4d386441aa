import csv
import io

import pytest
from django.core.management import CommandError, call_command

from tests.opinions.texts import COMPLAINT, PLOT, PRAISE


def opinions(tmp_path, content):
    (path := tmp_path / "texts.csv").write_text(content, encoding="utf-8")
    call_command("opinions", path, stdout=(out := io.StringIO()))
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def test_each_row_is_answered_in_order(tmp_path):
    content = f'id;Text\n1;"{PRAISE}\nTruly."\n2;\n3;{PLOT}\n4;Phim hay quá\n5;{COMPLAINT}\n'
    rows = opinions(tmp_path, content)
    assert [row["subjectivity"] for row in rows] == [
        "subjective",
        "",
        "objective",
        "",
        "subjective",
    ]
    assert [rows[0]["polarity"], rows[4]["polarity"]] == ["positive", "negative"]
    assert float(rows[0]["score"]) > float(rows[1]["score"]) == 0 > float(rows[4]["score"])


def test_a_lone_column_needs_no_quotes_and_keeps_its_empty_texts(tmp_path):
    rows = opinions(tmp_path, f'text\n{PRAISE}\n""\n"{PRAISE}"\n')
    assert rows[0] == rows[2] != rows[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [("review\nGood\n", "no column named text"), ("id,text\n1,Good, I think\n", "line 2")],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(CommandError, match=message):
        opinions(tmp_path, content)


def test_a_missing_encoder_is_named(tmp_path, settings):
    settings.TEXT_ENCODER = str(tmp_path / "nowhere")
    with pytest.raises(CommandError, match="MOVIEREC_TEXT_ENCODER"):
        opinions(tmp_path, "text\nGood\n")


def test_evaluate_runs_the_thesis_experiments(tmp_path, monkeypatch):
    monkeypatch.setattr("movierec.opinions.engine.experiments.LABELLED_SHARES", [0.3])
    monkeypatch.setattr("movierec.opinions.engine.experiments.DRAWS", 1)
    kinds = {"positive": PRAISE, "negative": COMPLAINT, "neutral": "It is a film."}
    (tmp_path / "subjectivity.csv").write_text(
        "label,sentence\n" + f'subjective,"{PRAISE}"\nobjective,"{PLOT}"\n' * 15
    )
    rows = [
        f'{part},{label},"{text}"\n'
        for part in ["train"] * 8 + ["test"]
        for label, text in kinds.items()
    ]
    (tmp_path / "polarity.csv").write_text("part,label,sentence\n" + "".join(rows))
    call_command("evaluate", opinions=tmp_path, csv=True, stdout=(out := io.StringIO()))
    found = list(csv.DictReader(io.StringIO(out.getvalue())))
    assert [row["method"] for row in found[3:7]] == [
        "all three",
        "supervised",
        "self-trained",
        "co-trained",
    ]
    assert len(found) == 14
    assert (found[6]["accuracy"], found[6]["gain"]) == ("1.000", "0.000")
