"""Themes: a few words that the user takes to mean one thing, and each area's share of authors who use any."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.arrays import Bools, Floats, Ints, row_ids
from geotext.errors import InputError
from geotext.places.areas import MIN_AREA_AUTHORS, AreaSet
from geotext.places.tagged import TaggedCorpus
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN, KAnonymity
from geotext.text.stream import keys

MAX_WORDS, _MAX_CHARACTERS = 100, 80
_SEPARATOR = re.compile(r"[,;|\n\u3001\uff0c\uff1b\u060c]")
_PRIOR_AUTHORS = (5, 200)  # the least and the most that the corpus's own share counts for
_MIN_LANGUAGE_SHARE = 0.1  # of a word's uses


@dataclass(frozen=True)
class Theme:
    """A theme's `name`, and its `words`, which may be phrases."""

    name: str
    words: tuple[str, ...]

    @classmethod
    def of(cls, name: str, words: str | Iterable[str]) -> Theme:
        """Return a theme from words that are listed, or separated by commas. Raise InputError if it is none.

        >>> Theme.of(" Quiet ", "quiet, Calm,, calm; tree-lined")
        Theme(name='Quiet', words=('quiet', 'Calm', 'tree-lined'))
        """
        listed = [words] if isinstance(words, str) else list(words)
        typed = [" ".join(word.split()) for entry in listed for word in _SEPARATOR.split(entry)]
        by_key: dict[str, str] = {}
        for key, word in zip(keys(typed), typed, strict=True):
            if key:
                by_key.setdefault(key, word)
        name = " ".join(name.split())
        if not name or not by_key:
            raise InputError("A theme needs a name, and at least one word.")
        if len(by_key) > MAX_WORDS or max(map(len, [name, *by_key.values()])) > _MAX_CHARACTERS:
            raise InputError(f"A theme has {MAX_WORDS} words at most, of up to {_MAX_CHARACTERS} characters each.")
        return cls(name, tuple(by_key.values()))


@dataclass(frozen=True, eq=False)
class ThemeUse:
    """A theme's `name`; its uses, by first `tokens` and `lengths`; the documents that `use` it, and that `could`."""

    name: str
    tokens: Ints
    lengths: Ints
    use: Bools
    could: Bools
    unused: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class ThemeShares:
    """The result of `theme_shares`: a table of `areas`, the share `overall`, and any words that go `unused`."""

    areas: pd.DataFrame
    overall: float
    unused: tuple[str, ...]


def find_theme(tagged: TaggedCorpus, theme: Theme) -> ThemeUse:
    """Return where a theme's words are used in any form, unless they are denied ("not quiet") or copied."""
    tags, count = tagged.languages, len(tagged.indexed)
    phrases = keys(theme.words)
    found = [tagged.uses(key) for key in phrases]
    bits = 0
    for tokens in found:
        by_language = np.bincount(tags.of_token[tokens])
        bits |= int((1 << np.flatnonzero(by_language >= _MIN_LANGUAGE_SHARE * len(tokens))).sum())
    tokens = np.concatenate(found)
    lengths = np.repeat([key.count(" ") + 1 for key in phrases], list(map(len, found)))
    use = np.zeros(count, bool)
    use[tagged.indexed.stream.document[tokens]] = True
    could = use | (tags.of_document == 0) | (tags.of_document & bits > 0) | (bits == 0)
    unused = tuple(word for word, own in zip(theme.words, found, strict=True) if not len(own))
    return ThemeUse(theme.name, tokens, lengths, use, could, unused)


def theme_shares(
    tagged: TaggedCorpus, areas: AreaSet, found: ThemeUse, *, anonymity: KAnonymity | None = None
) -> ThemeShares:
    """Return each area's share of authors who use a theme, among those who write in one of its languages.

    Shares are shrunk by empirical Bayes. The beta prior's mean is `share_expected`, the corpus's share among authors
    with as many texts as the area's have there. Its variance is whatever the areas differ by beyond chance.

    Returns
    -------
    Its `areas` has a row for each, in their order: `area`, `theme`, the `area_authors`, the `authors` who use it,
    their `raw_share`, and the shrunk `share` with a 95% interval from `share_low` to `share_high`. An area is `thin`
    with under 15 authors. With `anonymity`, figures that rest on too few are NaN.
    """
    author_ids = tagged.author_ids
    area, documents = row_ids(areas.members.indptr), areas.members.indices

    def authors(marks: Bools) -> tuple[Ints, Bools]:
        own = marks[documents]
        pairs = (np.ones(own.sum(), bool), (area[own], author_ids[documents[own]]))
        counts = np.diff(sparse.csr_array(pairs, (len(areas), len(author_ids))).indptr)
        if anonymity is None:
            return counts, np.ones(len(areas), bool)
        return counts, (counts >= MIN_AUTHORS_SHOWN) & anonymity.safe_groups(area[own], documents[own], len(areas))

    (used, is_safe), (sizes, is_peopled) = authors(found.use), authors(found.could)
    overall = np.count_nonzero(np.bincount(author_ids[found.use])) / np.count_nonzero(
        np.bincount(author_ids[found.could])
    )
    expected = _expected_shares(found, author_ids, area, documents, len(areas))
    prior = _prior_authors(used[is_safe], sizes[is_safe], expected[is_safe])
    yes, no = used + prior * expected, sizes - used + prior * (1 - expected)
    low, high = special.betaincinv(np.maximum(yes, 1e-9), np.maximum(no, 1e-9), np.array([[0.025], [0.975]]))
    figures = {
        "raw_share": used / np.maximum(sizes, 1),
        "share": yes / (yes + no),
        "share_low": low,
        "share_high": high,
        "share_expected": expected,
    }
    table = areas.table[["area"]].assign(
        theme=found.name,
        area_authors=pd.Series(sizes, dtype="Int64").where(is_peopled),
        authors=pd.Series(used, dtype="Int64").where(is_safe),
        **{name: np.where(is_safe & (sizes > 0), values, np.nan) for name, values in figures.items()},
        thin=(sizes < MIN_AREA_AUTHORS) | ~is_peopled,
    )
    if anonymity is None:
        return ThemeShares(table, overall, found.unused)
    return ThemeShares(table, overall if anonymity.is_safe(np.flatnonzero(found.use)) else np.nan, ())


def _expected_shares(found: ThemeUse, author_ids: Ints, area: Ints, documents: Ints, areas: int) -> Floats:
    """Return the share that each area would have if its authors used the theme as others with as many texts do."""
    # The whole corpus is one more area, so that a single area is not its own measure.
    area, documents = np.append(area, np.full(len(author_ids), areas)), np.append(documents, np.arange(len(author_ids)))
    area, documents = area[found.could[documents]], documents[found.could[documents]]
    # An entry for each area and author. Its real part counts their texts, and its imaginary part those with the theme.
    tallies = (1 + 1j * found.use[documents], (area, author_ids[documents]))
    authors = sparse.csr_array(tallies, (areas + 1, len(author_ids)))
    band = np.ceil(2 * np.log2(authors.data.real)).astype(int)
    rate = np.bincount(band, authors.data.imag > 0) / np.maximum(np.bincount(band), 1)
    totals = np.bincount(row_ids(authors.indptr), rate[band], areas + 1)
    return np.asarray(totals / np.maximum(np.diff(authors.indptr), 1))[:areas]


def _prior_authors(used: Ints, sizes: Ints, expected: Floats) -> float:
    """Return the beta prior's strength, by the method of moments."""
    varies = (sizes > 0) & (expected > 0) & (expected < 1)
    used, sizes, expected = used[varies], sizes[varies], expected[varies]
    if len(sizes) < 5:
        return MIN_AREA_AUTHORS
    chi_squared: Floats = (used - sizes * expected) ** 2 / (sizes * expected * (1 - expected))
    correlation = float(chi_squared.sum() - len(sizes)) / max(int((sizes - 1).sum()), 1)
    return float(np.clip(1 / max(correlation, 1e-9) - 1, *_PRIOR_AUTHORS))
