import zipfile

import pytest
from django.core.management import CommandError, call_command

from movierec.imports.models import Upload
from tests.imports.files import SHEET, stars_of


def test_import_and_export(alice, tmp_path, capsys):
    (path := tmp_path / "films.csv").write_text(SHEET + "Ran,1985,4.5,\nHeat,1995,x,")
    call_command("import_ratings", "alice", path)
    out, err = capsys.readouterr()
    assert out == "Spreadsheet, ratings out of 5: 0 matched, 1 added, 0 ambiguous, 1 skipped.\n"
    assert "films.csv, line 3: skipped Heat (1995): This rating can’t be read" in err
    call_command("export_ratings", "alice")
    assert capsys.readouterr().out.splitlines()[1:] == [",,Ran,1985,4.5,,,"]
    call_command("export_ratings", "alice", "--archive", tmp_path / "all.zip")
    assert "movierec.json" in zipfile.ZipFile(tmp_path / "all.zip").namelist()


@pytest.mark.parametrize(
    ("content", "option"),
    [
        (SHEET + "Ran,1985,4,", "--scale 10"),
        (SHEET + "Ran,1985,4.5,01/02/2020", "--date-order mdy"),
        ("Title,Year\nRan,1985", "--meaning seen"),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(alice, tmp_path, content, option):
    (path := tmp_path / "films.csv").write_text(content)
    with pytest.raises(CommandError, match=option):
        call_command("import_ratings", "alice", path)
    assert (stars_of(alice), Upload.objects.count()) == ({}, 0)
    call_command("import_ratings", "alice", path, *option.split())
    assert alice.imports.get().rows.get().outcome == "added"


def test_bad_arguments(alice, tmp_path):
    (tmp_path / "empty.csv").touch()
    for user, name, cause in [
        ("nobody", "empty.csv", "No member"),
        ("alice", "empty.csv", "is empty"),
        ("alice", "missing.csv", "Can't read"),
    ]:
        with pytest.raises(CommandError, match=cause):
            call_command("import_ratings", user, tmp_path / name)
