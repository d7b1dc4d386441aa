"""The titles that a cinema's listing may stand for, from the whole of it to the barest."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from movierec.movies.titles import title_key

MOST_PARTS = 5

_NO_FILM = re.compile(
    r"\b(?:quiz|trivia|karaoke|bingo|workshop|marathon|all[- ]nighter|trilogy|back[- ]to[- ]back"
    r"|(?:double|triple)[- ](?:bill|feature)|doppelvorstellung|doble programa"
    r"|nt live|national theatre|met opera|royal (?:ballet|opera)|rbo|roh|rsc live|bolshoi)\b",
    re.I,
)
# Words that are about a screening, and not about its film.
NOTE = re.compile(
    r"\b(?:\d+ ?mm|[234]dx?|[24]k|imax|digital|dubbed|sub(?:bed|titled|titles)|om[ue]|ov"
    r"|\d+(?:st|nd|rd|th)|anniversary|restor(?:ation|ed)|remaster(?:ed)?|re-?(?:issue|release)"
    r"|(?:director'?s|final|extended|theatrical|original) (?:cut|version)|uncut|version|extended"
    r"|special edition|redux|(?:and (?:director |cast )?)?q ?(?:&|and|\+) ?a"
    r"|intro(?:duction|duced)?|discussion|panel|(?:sing|dance|quote)-? ?a-?long|shadow cast"
    r"|captioned|hoh|hard of hearing|audio described|relaxed|(?:autism|dementia|dog) friendly"
    r"|(?:parent|carer)s? (?:&|and) bab(?:y|ies)|baby club"
    r"|previews?|premiere|screenings?|(?:uk|us) tour|live (?:score|music|organ|on stage)|in person"
    r"|con m[uú]sica|sold out|event)\b"
    # These end many a title too, so they count only after a dash.
    r"|(?<=\s[-–—|]\s)[^-–—|:]*\b(?:season|tribute|special|festival|club)$",
    re.I,
)
_STRAND = re.compile(
    r"\b(?:club|presents?|previews?|premiere|screenings?|matinee|festival|season|classics?"
    r"|throwback|members?|relaxed|kids|family|seniors?|cinema|films?|q ?& ?a)\b",
    re.I,
)
YEAR = re.compile(r"[(\[]((?:19|20)\d\d)(?:,[^)\]]*)?[)\]]|[-–,] ((?:19|20)\d\d)(?: version)?$")
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_LEAD = re.compile(
    r":\s*|\s[-–—|]\s|\s(?:presents?|presenta)\b[:.\s]*|\b(?:film|kids'?) club\s"
    r"|^(?:sing-a-long-a|preview|(?:opening|closing) night|(?:disney|pixar|marvel studios)'s?)\s",
    re.I,
)
_TAIL = re.compile(r"\s*:\s|\s[-–—|&]\s|\s(?:with|in|on|en)\s", re.I)
_PLUS = re.compile(r"\s(?:\+|/|plus|followed by)\s", re.I)
# How cinemas spell a title, and how catalogues do.
_SPELLINGS = {
    r"(?<=\w{3})our": "or",
    r"\bpart (?:2|ii)$": "part two",
    r"\bpart (?:1|i|one)$": "",
    r"\bdr\.$": "drive",
}


class Reading(NamedTuple):
    name: str
    # Keys of what was cut away. If one names another film, this is its sequel or a double bill.
    rivals: tuple[str, ...] = ()
    needs_maker: bool = False  # It counts only if the listing names its director or writer.

    @property
    def key(self) -> str:
        return title_key(self.name)


def read_title(title: str) -> list[Reading]:
    found = list(dict.fromkeys(_readings(title.replace("’", "'"))))
    respelled = [reading._replace(name=_respell(reading.name)) for reading in found]
    return list(dict.fromkeys(found + respelled))


def _readings(title: str) -> Iterator[Reading]:
    yield Reading(title)
    bare = " ".join(_BRACKETS.sub("", YEAR.sub("", title)).split())
    yield Reading(bare)
    if _NO_FILM.search(title):
        return
    first, *extras = _PLUS.split(bare)
    others = tuple(title_key(extra) for extra in extras if not NOTE.search(extra))
    starts = [(0, ""), *((cut.end(), cut[0]) for cut in _LEAD.finditer(first))][:MOST_PARTS]
    for start, cut in starts:
        lead = first[: start - len(cut)]
        rivals = (title_key(lead),) if lead and not _STRAND.search(lead + cut) else ()
        yield Reading(bare[start:], rivals)
        for name in _without_notes(first[start:]):
            yield Reading(name, rivals + others)
    for original in _BRACKETS.findall(_PLUS.split(title)[0])[:MOST_PARTS]:
        # One word alone is as likely a language or a format.
        if " " in original.strip() and not (NOTE.search(original) or _STRAND.search(original)):
            yield Reading(original, others)
    for part in [first.partition("'s ")[2], first.partition(":")[0]]:
        for name in _without_notes(part):
            yield Reading(name, others, needs_maker=True)


def _without_notes(text: str) -> Iterator[str]:
    """The text, and then the text up to where a note on the screening begins."""
    yield text
    for note in list(NOTE.finditer(text))[:MOST_PARTS]:
        names_a_strand = ":" in text[note.end() :]
        if (before := text[: note.start()].strip()) and not names_a_strand:
            yield before
            cuts = [cut.start() for cut in _TAIL.finditer(before + " ") if cut.start()]
            # What follows a colon may be a sequel's subtitle, unless it is all the note's.
            if cuts and not re.match(r"\s*:\s*(?!the$)\w|\s&\s\w", before[cuts[-1] :], re.I):
                yield before[: cuts[-1]]


def _respell(name: str) -> str:
    for billed, catalogued in _SPELLINGS.items():
        name = re.sub(billed, catalogued, name, flags=re.I)
    return name
