"""Finds dates and times in English posts, informal ones too."""

import re
from collections.abc import Iterator

_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|"
    "nov(?:ember)?|dec(?:ember)?"
)
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)days?|tues|weds|thurs?|fri"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)\d\d"
_NEAR = "today|2day|yesterday|yday|tomorrow|tmrw|2moro|2morrow"
_PART = "morning|afternoon|arvo|evening|night|nite"
_AMOUNT = r"(?:\d+|an?|one|two|three|few)\s?"
_TIMES = (
    r"\d\d?(?:[:.]\d\d){0,2}\s?[ap]\.?m",
    r"[0-2]?\d:[0-5]\d(?::[0-5]\d)?",
    r"\d\d?\s?o'?clock",
    rf"(?:(?:this|last|early|late|{_NEAR}|{_WEEKDAY})\s)?(?:{_PART})s?",
    r"tonight|tonite|2nite|overnight|midnight|midday|noon|rush\shour|right\snow|just\snow",
    rf"{_AMOUNT}(?:minute|min|hour|hr)s?\sago",
)
_DATES = (
    rf"(?:(?:{_WEEKDAY}),?\s)?(?:(?:{_MONTH})\.?\s{_DAY}|{_DAY}\s(?:of\s)?(?:{_MONTH}))(?:,?\s{_YEAR})?",
    rf"(?:{_MONTH})\s{_YEAR}|january|february|april|june|july|august|september|october|november|december",
    r"\d{4}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-]\d\d(?:\d\d)?",
    rf"(?:(?:this|last|next)\s)?(?:{_WEEKDAY}|weekend|wknd)|(?:this|last|next)\s(?:week|month|year)|{_NEAR}",
    rf"{_AMOUNT}(?:day|week|month|year|yr)s?\sago",
)
# Over bytes, in which tokens have their offsets.
_EXPRESSION = re.compile(rf"\b(?:(?P<TIME>{'|'.join(_TIMES)})|(?P<DATE>{'|'.join(_DATES)}))\b".encode(), re.IGNORECASE)


def find(text: bytes) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the kind (DATE or TIME) of each expression in a UTF-8 text."""
    return ((match.start(), match.end(), str(match.lastgroup)) for match in _EXPRESSION.finditer(text))
