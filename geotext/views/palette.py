"""Colours, chosen to stay apart for colour-blind readers (after Okabe and Ito, and Paul Tol's light scheme)."""

BLUE, VERMILION, GREEN, ORANGE, PURPLE = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#8a5fb0"
TERMS = (BLUE, VERMILION, GREEN)
# Only to tell neighbours apart: the label says which name a zone is.
ZONES = ("#77aadd", "#ee8866", "#44bb99", "#eecc66", "#c3a0dc", "#ffaabb", "#99ddff", "#bbcc33")
BROWN = "#9c755f"  # in plots, where ink would vanish on a dark page
SIENNA = "#7a4b2a"  # landmarks, here and in map.css
ALL_TEXTS = "#c4c8cb"  # as the faint dots under every map look
INK, GREY, LAND = "#22303a", "#7d858b", "#fbfaf6"
# A zone's opacity grows with the authors who claim its name.
FEW_CLAIMANTS, MANY_CLAIMANTS = 3, 40
FAINTEST, FULLEST = 0.16, 0.72


def translucent(colour: str, opacity: float) -> str:
    """Return a hex colour with an opacity, as CSS."""
    return f"rgba({int(colour[1:3], 16)},{int(colour[3:5], 16)},{int(colour[5:], 16)},{opacity:.2f})"
