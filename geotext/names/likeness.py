"""Whether two spellings could be one name. Place has the last word, in `folding`."""

from rapidfuzz.distance import OSA

from geotext.names.lexicon import CONTEXT, KINDS, written_out

_SMALL = (CONTEXT["article"] | CONTEXT["link"]) - {"o"}  # O Street is not Portuguese


def core(key: str) -> tuple[str, ...]:
    """The words that tell one name from another, written out and without a plural s."""
    words = written_out(key)
    kept = [word for word in words if word not in _SMALL] or words
    return tuple(word.removesuffix("s") if len(word) > 4 else word for word in kept)


def _cores(*groups: frozenset[str]) -> frozenset[str]:
    return frozenset(core(word)[0] for group in groups for word in group)


KIND_WORDS = _cores(*KINDS.values())
QUALIFIERS, GENERIC, HEADS = (_cores(CONTEXT[cue]) for cue in ("qualifier", "generic", "head"))


def misspelt(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """A slip or two apart, and not in a word that sets places apart: 14th and 16th, U and H, East and West."""
    first, second = "".join(a), "".join(b)
    if first == second:
        return True
    size = min(len(first), len(second))
    if size < 5 or first[0] != second[0] or OSA.distance(first, second) > (1 if size < 8 else 2 if size < 16 else 3):
        return False
    differing = set(a) ^ set(b)
    return len(a) != len(b) or not any(len(w) < 3 or w in QUALIFIERS or w[0].isdigit() for w in differing)


def abbreviates(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Made of the start of each of the full name's words: Cap Hill, FiDi, LES, Kits."""
    letters = "".join(short)
    if len(letters) >= len("".join(full)) or len(letters) < (4 if len(full) == 1 else 2):
        return False
    rests = {letters}
    for word in full:
        rests = {rest[n:] for rest in rests for n in range(1, len(rest) + 1) if word.startswith(rest[:n])}
    return "" in rests


def extra_words(short: tuple[str, ...], long: tuple[str, ...]) -> tuple[str, ...]:
    """What the longer phrase adds around the shorter; nothing if it does not contain it."""
    for start in range(len(long) - len(short) + 1):
        if long[start : start + len(short)] == short:
            return long[:start] + long[start + len(short) :]
    return ()
