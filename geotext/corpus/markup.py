"""Removes HTML from text, and leaves alone what only looks like it, such as "1 < 2 and 3 > 2"."""

import html
import re

import pandas as pd

_BLOCKS = (
    "br|p|div|li|ul|ol|tr|td|th|table|tbody|thead|h[1-6]|hr|blockquote|pre|section|article|html|body|head|dl|dt|dd"
)
_INLINE = "a|b|i|u|s|em|strong|span|font|img|small|big|sub|sup|code|center|mark|abbr|del|ins|strike|o:p|wbr|meta"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>]+))*\s*/?"""
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_REPLACEMENTS = (
    (r"(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->", " "),
    (rf"(?i)</?(?:{_INLINE}){_ATTRIBUTES}>", ""),
    (rf"(?i)(?:\s*</?(?:{_BLOCKS}){_ATTRIBUTES}>)+\s*", "\n"),
    (r"(?i)</?(?:br?\s*/?)?$", ""),  # a tag that a length limit cut short
)


def strip(texts: pd.Series) -> pd.Series:
    """Return the texts without HTML. A tag that starts a block becomes a line break, so it still ends a sentence."""
    has_any = texts.str.contains(r"[\r\x00<&]")  # most texts have none, and are spared the rest
    return texts.mask(has_any, _without_markup(texts[has_any])).str.strip()


def _without_markup(texts: pd.Series) -> pd.Series:
    texts = texts.str.replace("\r\n", "\n").str.replace("\r", "\n").str.replace("\0", "")
    tagged = texts.str.contains("<", regex=False)
    cleaned = texts[tagged]
    for pattern, replacement in _REPLACEMENTS:
        cleaned = cleaned.str.replace(pattern, replacement, regex=True)
    texts = texts.mask(tagged, cleaned)
    escaped = texts[texts.str.contains(_ENTITY.pattern)]
    plain = pd.Series([_ENTITY.sub(_unescape, text) for text in escaped], index=escaped.index, dtype="str")
    return texts.mask(texts.index.isin(escaped.index), plain)


def _unescape(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]).replace("\xa0", " ")
