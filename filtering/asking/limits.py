"""Limits of length, year and age, and the other things in a question that are plainly filters.

Each pattern is matched against the question's words, without accents and parted by single spaces.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Limit = dict[str, Any]  # fields of `Filters`

SHORT_MINUTES, LONG_MINUTES = 95, 140
RECENT_YEARS, OLD_YEARS = 5, 45
NOTICEABLY = 10  # minutes shorter or longer

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_SPELLED = {word: n for n, word in enumerate(_NUMBERS.split(), 1)} | {"an": 1, "mot": 1, "hai": 2}
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties"
_N = rf"(\d{{1,3}}(?:[.,]\d)?|{'|'.join(_SPELLED)})"
_LENGTH = (
    rf"{_N}( and a half)? ?(?:(hours?|hrs?|h|tieng|gio)( and a half| ruoi| ?\d\d)?)?"
    r" ?(minutes?|mins?|m|phut)?"
)
_NOT = r"(?:no|not|nothing|khong) "
_LESS = (
    r"under|below|less than|shorter than|at most|max|maximum|up to|within|<|duoi|ngan hon|toi da"
)
_MORE = r"over|more than|longer than|at least|>|tren|dai hon|qua|hon"
_NOT_A_SETTING = "(?<!set in )(?<!set in the )"
_YEAR = r"(?:nam )?((?:19|20)\d\d)"
_DECADE = (
    rf"(?:(19|20)?(\d)0 ?s|({_DECADES.replace(' ', '|')})"
    r"|(?:thap (?:nien|ky)|nhung nam) (19|20)?(\d)0)"
)


class Context(NamedTuple):
    """What "shorter" and "newer" are measured from."""

    this_year: int
    runtime: int  # of the example that was given, or 0
    year: int


def find_limits(text: str, context: Context) -> Iterator[tuple[re.Match[str], Limit]]:
    for pattern, meaning in _PATTERNS:
        for match in pattern.finditer(text):
            if limit := meaning(match, context):
                yield match, limit


def _number(text: str) -> float:
    return _SPELLED.get(text) or float(text.replace(",", "."))


def _minutes(match: re.Match[str], field: str) -> Limit:
    number, half, hours, more, minutes = match.groups()
    if not hours:
        return {field: round(_number(number))} if minutes else {}
    extra = int(more) if more and more.strip().isdecimal() else 30 * bool(half or more)
    return {field: round(60 * _number(number)) + extra}


def _decade(groups: tuple[str | Any, ...]) -> int:
    century, digit, name, vietnamese_century, vietnamese_digit = groups
    tens = 10 * (_DECADES.split().index(name) + 2 if name else int(digit or vietnamese_digit))
    return (
        100 * int(century or vietnamese_century or (20 if tens <= 20 and not name else 19)) + tens
    )


def _years(first: int | None, last: int | None) -> Limit:
    return {name: year for name, year in [("year_from", first), ("year_to", last)] if year}


def _decades(match: re.Match[str], _context: Context) -> Limit:
    first = _decade(match.groups()[:5])
    last = _decade(match.groups()[5:]) if any(match.groups()[5:]) else first
    return _years(min(first, last), max(first, last) + 9)


_MEANINGS: dict[str, Callable[[re.Match[str], Context], Limit]] = {
    rf"(?:{_NOT}(?:{_MORE})|{_LESS}) {_LENGTH}": lambda m, c: _minutes(m, "runtime_max"),
    rf"{_LENGTH} (?:or less|or shorter|or under|max|tops)": lambda m, c: _minutes(m, "runtime_max"),
    rf"(?:{_MORE}) {_LENGTH}": lambda m, c: _minutes(m, "runtime_min"),
    rf"shorter|ngan hon|{_NOT}(?:too |as |so |qua )?(?:long|dai)": lambda m, c: {
        "runtime_max": c.runtime - NOTICEABLY if c.runtime else SHORT_MINUTES + NOTICEABLY
    },
    r"longer|dai hon": lambda m, c: {"runtime_min": (c.runtime or LONG_MINUTES) + NOTICEABLY},
    r"short|phim ngan": lambda m, c: {"runtime_max": SHORT_MINUTES},
    rf"(?:for|cho) (?:an? |my |our |be |tre |con )?{_N} ?(?:years? olds?|yo|tuoi)": lambda m, c: {
        "age": int(_number(m[1]))
    },
    rf"(?:between|from|tu) {_YEAR} (?:and |to |den )?{_YEAR}": lambda m, c: _years(
        int(m[1]), int(m[2])
    ),
    rf"(?:{_NOT}(?:before|older than)|since|tu) {_YEAR}": lambda m, c: _years(int(m[1]), None),
    rf"(?:after|post|newer than|sau) {_YEAR}": lambda m, c: _years(int(m[1]) + 1, None),
    rf"(?:before|pre|older than|truoc) {_YEAR}": lambda m, c: _years(None, int(m[1]) - 1),
    rf"{_YEAR} (?:or later|or newer|onwards?|tro di)": lambda m, c: _years(int(m[1]), None),
    rf"{_NOT_A_SETTING}{_DECADE}(?: (?:to |or |and |den )?(?:the )?{_DECADE})?": _decades,
    rf"{_NOT_A_SETTING}{_YEAR}": lambda m, c: _years(int(m[1]), int(m[1])),
    rf"(?:last|past) {_N} years": lambda m, c: _years(c.this_year - int(_number(m[1])), None),
    r"newer|more recent|moi hon": lambda m, c: _years(
        c.year + 1 if c.year else c.this_year - RECENT_YEARS, None
    ),
    r"older|cu hon": lambda m, c: _years(None, c.year - 1 if c.year else 0),
    r"recent|new (?:films?|movies?|releases?)|something new|phim moi|gan day": lambda m, c: _years(
        c.this_year - RECENT_YEARS, None
    ),
    r"old (?:films?|movies?)|something old|phim cu": lambda m, c: _years(
        None, c.this_year - OLD_YEARS
    ),
    r"(?:in|from) (?:our|my|the) library|(?:that )?we (?:own|have)$|on (?:plex|jellyfin|emby)"
    r"|(?:co )?trong (?:kho phim|kho|thu vien)": lambda m, c: {"library_only": True},
    r"(?:whats |what is )?(?:on |playing |showing )?(?:at (?:the|a) (?:cinema|movies|pictures)"
    r"|in (?:the )?(?:cinemas|theaters|theatres)|in the cinema|on the big screen)"
    r"|(?:dang )?chieu (?:o |tai )?rap|(?:o|ngoai|tai|ra) rap": lambda m, c: {"cinema_only": True},
    r"(?:on|from|in) (?:my|our|the) watch ?lists?|(?:trong )?danh sach muon xem": lambda m, c: {
        "watchlist_only": True
    },
    r"(?:that )?(?:i|we) (?:havent|have not) (?:seen|watched)|unseen|unwatched|chua xem": (
        lambda m, c: {"unseen": True}
    ),
    r"(?:less|lesser|little) known|obscure|underrated|hidden gems?|it nguoi biet": lambda m, c: {
        "fame": "lesser"
    },
    r"well known|popular|noi tieng": lambda m, c: {"fame": "famous"},
}
_PATTERNS = [(re.compile(rf"(?<!\S)(?:{text})(?!\S)"), find) for text, find in _MEANINGS.items()]
