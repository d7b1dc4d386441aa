import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from movierec.core.files.formulas import escape, unescape, write_rows


@pytest.mark.parametrize("text", ["=2+2", "+1", "-30-", "@home", "\tx", "\rx", " =1", "＝1"])
def test_text_that_could_run_is_escaped(text):
    assert escape(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "Alien", "'71", "'Round Midnight", "2+2=5", "-0.25", "-1e-5"])
def test_other_text_is_left_alone(text):
    assert escape(text) == unescape(text) == text


@given(st.text("'=+-@ \t1a", max_size=5))
def test_escaped_text_reads_back(text):
    assert unescape(escape(text)) == text


def test_rows_are_written_with_only_text_escaped():
    out = io.StringIO()
    write_rows(out, [["=A1", -3, None, "a,b"]])
    assert out.getvalue() == '\'=A1,-3,,"a,b"\r\n'
