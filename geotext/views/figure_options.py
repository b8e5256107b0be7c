"""What a user may choose about a figure. It is apart from the drawing, which is slow to import."""

import re
from dataclasses import dataclass

from geotext.errors import InputError

FORMATS = (".png", ".pdf", ".svg")
AUTOMATIC, WHOLE, MIDDLE = "auto", "whole", "middle"
SIZES_MM = {"slide": (338.7, 190.5), "page": (190.0, 260.0), "square": (180.0, 180.0), "column": (90.0, 120.0)}
INSETS = (AUTOMATIC, "yes", "no")
DEFAULT_DPI = 200
_SIDES_MM, _DPIS, _MAX_PIXELS = (60, 1200), (50, 1200), 150e6
MM_PER_INCH = 25.4


@dataclass(frozen=True)
class FigureOptions:
    """A figure's frame and form, each as it is typed.

    Attributes
    ----------
    extent
        "whole", "middle" for where the names are most crowded, or "west,south,east,north" in degrees.
    size
        "auto" to follow the city's shape, one of `SIZES_MM`, or a width and height in millimetres, as "180x120".
    inset
        Whether a crowded centre is shown again, larger: "auto", "yes" or "no".
    """

    extent: str = WHOLE
    size: str = AUTOMATIC
    dpi: int = DEFAULT_DPI
    inset: str = AUTOMATIC

    def __post_init__(self) -> None:
        """Refuse what cannot be drawn, before any work."""
        _ = self.bounds
        if not _DPIS[0] <= self.dpi <= _DPIS[1]:
            raise InputError(f"The resolution must be from {_DPIS[0]} to {_DPIS[1]:,} dots an inch.")
        width, height = self.inches or (13, 13)
        if width * height * self.dpi**2 > _MAX_PIXELS:
            raise InputError("That is over 150 million pixels. Lower the resolution: a PDF or SVG is sharp at any.")

    @property
    def bounds(self) -> tuple[float, ...] | None:
        """West, south, east and north, if the extent gives them."""
        if self.extent in (WHOLE, MIDDLE):
            return None
        if re.fullmatch(r"\s*-?\d+(\.\d+)?\s*(,\s*-?\d+(\.\d+)?\s*){3}", self.extent):
            west, south, east, north = map(float, self.extent.split(","))
            if -360 <= west < east <= 360 and -85 <= south < north <= 85:
                return west, south, east, north
        raise InputError(
            f"{self.extent!r} is not an extent. Give west, south, east and north in degrees, as 11.5,48.1,11.6,48.2."
        )

    @property
    def inches(self) -> tuple[float, float] | None:
        """The width and height, unless they are to follow the map."""
        if self.size == AUTOMATIC:
            return None
        typed = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*[x×]\s*(\d+(?:\.\d+)?)\s*(?:mm)?\s*", self.size)
        width, height = map(float, typed.groups()) if typed else SIZES_MM.get(self.size, (0, 0))
        if min(width, height) < _SIDES_MM[0] or max(width, height) > _SIDES_MM[1]:
            raise InputError(
                f"{self.size!r} is not a size. Give {', '.join(SIZES_MM)}, or a width and height of {_SIDES_MM[0]} to "
                f"{_SIDES_MM[1]:,} millimetres, as 180x120."
            )
        return width / MM_PER_INCH, height / MM_PER_INCH
