"""Made-up programmes."""

from datetime import timedelta

from django.utils import timezone


def stamp(days):
    return f"{timezone.now() + timedelta(days=days):%Y%m%d}T190000"


def event(title, days, *lines):
    lines = ["BEGIN:VEVENT", f"SUMMARY:{title}", f"DTSTART:{stamp(days)}", *lines, "END:VEVENT"]
    return "\r\n".join(lines)


def calendar(*parts):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""]).encode()
