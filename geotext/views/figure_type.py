"""Sets a figure's text: finds fonts for its scripts, measures it, and breaks it into lines."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

from geotext.arrays import Floats
from geotext.views.palette import INK

_FIRST = "DejaVu Sans"  # it comes with matplotlib, and has Greek, Cyrillic, Arabic and Hebrew
# Chinese, Japanese and Korean draw many of the same characters differently.
_JAPANESE = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic")
_KOREAN = ("Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic")
_CHINESE = ("Noto Sans CJK SC", "PingFang SC", "Hiragino Sans GB", "Microsoft YaHei")
_SLANTS = re.compile(r"[\0-\u052f\u1e00-\u206f]*")  # Latin, Greek and Cyrillic; other scripts have no italics
_BREAKS = re.compile(r"[^\s/\u2e80-\ud7ff]{1,30}/*\s*|\S\s*")
_HINTING = 1.08  # small type that is fitted to pixels can be so much wider than it measures
LINE_HEIGHT = 1.3

# A font is chosen for its characters, so the nearest weight that it has will do.
logging.getLogger(font_manager.__name__).addFilter(lambda record: "to find font weight" not in record.getMessage())


@dataclass(frozen=True)
class Typeface:
    """The font `families` that together have a figure's characters, and those characters that are still `missing`."""

    families: tuple[str, ...]
    missing: frozenset[str]

    @classmethod
    def for_texts(cls, texts: Iterable[str]) -> Typeface:
        """Return the fonts for some texts, from those that are installed."""
        written = "".join(texts)
        missing = {c for c in written if c.isprintable() and not c.isspace()} - _characters(_FIRST)
        families = [_FIRST]
        if missing:
            installed = {font.name for font in font_manager.fontManager.ttflist}
            kana, hangul = (len(re.findall(script, written)) for script in ("[ぁ-ヿ]", "[가-힣]"))
            preferred = _CHINESE if max(kana, hangul) < 10 else _JAPANESE if kana > hangul else _KOREAN
            others = sorted(installed, key=lambda name: ("Sans" not in name, "Mono" in name, name))
            for name in (*preferred, *others):
                if missing and name in installed and "Last Resort" not in name and missing & _characters(name):
                    families.append(name)
                    missing -= _characters(name)
        return cls(tuple(families), frozenset(missing))

    def can_write(self, text: str) -> bool:
        """Return whether the fonts have every character of a text."""
        return self.missing.isdisjoint(text)

    def style(self, size: float, *, bold: bool = False, colour: str = INK) -> dict[str, Any]:
        """Return the arguments of a matplotlib text, which is never read as mathematics."""
        weight = "bold" if bold else "normal"
        return {"family": list(self.families), "size": size, "weight": weight, "color": colour, "parse_math": False}

    def measure(self, text: str, size: float, *, bold: bool = False) -> Floats:
        """Return the width and height of a text, in points."""
        lines = text.split("\n")
        return np.array([size * max(_width_em(line, self.families, bold) for line in lines), size * 1.08 * len(lines)])

    def wrap(self, text: str, size: float, width: float, *, bold: bool = False) -> list[str]:
        """Return a text's lines within a width in points. They break at spaces and slashes, or anywhere in Chinese."""
        lines, used = [""], 0.0
        for piece in _BREAKS.findall(" ".join(text.split())):
            own = size * (_width_em(piece.strip(), self.families, bold) + 0.35 * piece.endswith(" "))
            if lines[-1] and used + own > width / _HINTING:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += own
        return [line.strip() for line in lines if line]


def slant(text: str) -> str:
    """Return the font style for a text that is to be in italics, if its script has them."""
    return "italic" if _SLANTS.fullmatch(text) else "normal"


@cache
def _characters(family: str) -> frozenset[str]:
    try:
        font = font_manager.get_font(font_manager.findfont(FontProperties(family=[family]), fallback_to_default=False))
    except OSError, RuntimeError, ValueError:  # a font that was removed, or one of bitmaps
        return frozenset()
    return frozenset(map(chr, font.get_charmap()))


@lru_cache(20_000)
def _width_em(line: str, families: tuple[str, ...], bold: bool) -> float:
    font = FontProperties(family=list(families), size=100, weight="bold" if bold else "normal")
    return float(TextToPath().get_text_width_height_descent(line, font, ismath=False)[0]) / 100 if line else 0.0
