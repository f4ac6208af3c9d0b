"""Cells that are dates, perhaps with a time, as days since 1970."""

import math
import re
from datetime import UTC, datetime, timedelta

ORDERS = ("dmy", "mdy")  # of a date such as 01/02/2024
_EPOCH, _DAY = datetime(1970, 1, 1, tzinfo=UTC), timedelta(days=1)
_CENTURY_TURNS = 69  # as in POSIX: 68 is 2068, and 69 is 1969

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelled: number
    for number, name in enumerate(_NAMES.split(), 1)
    for spelled in (name, name[:3], name[:4])
}
_YEAR, _NAME = r"(?P<year>\d{4}|\d\d)", r"(?P<month>[a-z]{3,9})\.?"
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?"
    r"(?P<half>[ap]m)? ?(?:z|utc|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?)?"
)
_FORMS = [
    re.compile(form + _TIME, re.ASCII)
    for form in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        rf"(?P<first>\d\d?)([-/])(?P<next>\d\d?)\2{_YEAR}",
        rf"(?=\d\d\.\d\d\.|.*\d{{4}})(?P<first>\d\d?)\. ?(?P<next>\d\d?)\. ?{_YEAR}",  # not 1.2.10
        rf"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- ]?{_NAME},?[- ]?{_YEAR}",
        rf"{_NAME} (?P<day>\d\d?)(?:st|nd|rd|th)?,? {_YEAR}",
    )
]


def _moment(parts: dict[str, str], order: str) -> datetime:
    if "first" in parts:
        names = ("day", "month") if order == "dmy" else ("month", "day")
        parts |= zip(names, (parts["first"], parts["next"]), strict=True)
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 2000 if year < _CENTURY_TURNS else 1900
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "pm")
    month = _MONTHS.get(parts["month"]) or int(parts["month"])
    moment = datetime(year, month, int(parts["day"]), hour, int(parts["minute"] or 0), tzinfo=UTC)
    zone = timedelta(hours=int(parts["hours"] or 0), minutes=int(parts["minutes"] or 0))
    seconds = timedelta(seconds=math.floor(float(parts["second"] or 0)))
    return moment + seconds + (zone if parts["sign"] == "-" else -zone)


def days(cell: str, order: str) -> float | None:
    """Read a date, to the second and in UTC if it names a zone. Other text is None."""
    for form in _FORMS:
        if found := form.fullmatch(cell.lower()):
            try:
                return (_moment(found.groupdict(""), order) - _EPOCH) / _DAY
            except (ValueError, OverflowError):
                return None
    return None
