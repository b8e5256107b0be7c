"""Footprints for a list of names that the user gives. Nothing is ranked, so the name model plays no part."""

import re
from collections.abc import Sequence
from itertools import chain

import geopandas as gpd
import numpy as np
import pandas as pd

from geotext.arrays import Bools, Ints, to_indptr
from geotext.corpus.inputs import CorpusLike
from geotext.corpus.name_files import OwnName
from geotext.errors import UnsuitableCorpusError
from geotext.names import export
from geotext.names.detection import claims
from geotext.names.detection.parts import divide
from geotext.names.detection.weighing import PartClaims, Weighing
from geotext.names.mapping import name_map
from geotext.names.mapping.footprints import FootprintEstimator
from geotext.names.mapping.gazetteer import Gazetteer, pool_mentions
from geotext.names.mapping.places import MIN_CLAIMANTS
from geotext.names.mapping.pools import Pools
from geotext.names.occurrences import Occurrences
from geotext.names.own_spellings import implied_spellings
from geotext.names.spelling.spellings import Vocabulary
from geotext.names.status import ACCEPTED
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.progress import report
from geotext.text import scanner, stream
from geotext.text.indexed import IndexedCorpus

NEVER_MENTIONED = "never mentioned"
TOO_FEW_USE = "too few authors use it"
TOO_FEW_CLAIM = "too few say that they are in it"
NO_AGREED_PLACE = "its authors agree on no place"
SAME_AS = "counted under {term}"
_COLUMNS = ["term", "score", "variants", "also_counted", "authors", "claimants", "documents"]
_PUNCTUATION = re.compile(r"[&+,/()–—]| - ")  # which ends a phrase, unless the name itself has it
_MIN_SPLIT_LETTERS = 3
_MIN_LEARNED_SHARE = 0.5  # of the claims that cue words give


def own_gazetteer(data: CorpusLike, names: Sequence[OwnName], *, excluded: Bools | None = None) -> Gazetteer:
    """Return a gazetteer of the given names, in their order.

    Each is taken to be a neighbourhood, so all of them teach the corpus's model of claims. A use that lies within a
    longer given name, as Bellcote does in North Bellcote, counts only for the longer.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    names
        From `name_files.read_own_names`.
    excluded
        A mask of the documents that count for no name.

    Returns
    -------
    A `Gazetteer` whose `names` have `term` and `variants` as given, a `score` of 1, the `keys` that were looked for,
    the spellings that were `also_counted`, and `documents`, `authors` and `claimants`. A name that is only another
    spelling of an earlier one has no keys, and is the `same_as` that one's term.

    Examples
    --------
    >>> import geotext
    >>> gazetteer = own_gazetteer(geotext.load("example-saltmere"), [OwnName("Alder Heights")])
    >>> gazetteer.names.at[0, "also_counted"], gazetteer.footprint(0).outer.is_valid
    ('Alder Hts', True)
    """
    indexed = data if isinstance(data, IndexedCorpus) else IndexedCorpus.of(data).by_place()
    if not len(indexed.stream.spelling):
        raise UnsuitableCorpusError("Drawing your names needs texts with words in them, and these have none.")
    if excluded is None:
        excluded = np.zeros(len(indexed), bool)
    report("Looking for the names")
    given, implied = [[name.term, *name.variants] for name in names], implied_spellings(names)
    spellings = list(dict.fromkeys(chain(*given, *implied)))
    key_of = dict(zip(spellings, stream.keys(spellings), strict=True))
    table = _share_out_keys(names, implied, key_of, Vocabulary(indexed))
    punctuated = {key for spelling, key in key_of.items() if _PUNCTUATION.search(spelling)}
    starts = _find(indexed, table["keys"].tolist(), punctuated)
    table["also_counted"] = [
        _other_spellings(indexed, keys, starts, given={key_of[spelling] for spelling in own})
        for own, keys in zip(given, table["keys"], strict=True)
    ]

    report("Telling claims from mentions")
    mentions, pools = _mentions_by_part(indexed, table["keys"].tolist(), punctuated)
    table, pooled = pool_mentions(indexed, table, table["key"].tolist(), mentions, excluded)
    return Gazetteer(indexed, table, pooled, FootprintEstimator.of(pools, table, pooled, excluded))


def keys_that_count(key: str, vocabulary: Vocabulary) -> list[str]:
    """Return the keys that count as one spelling: its own, and its abbreviated, plural, joined and parted forms."""
    forms = [key, *vocabulary.forms_in_use(key)]
    if vocabulary.indexed is not None:
        tokens = vocabulary.indexed.stream
        possible = (form for form in _respaced(key) if all(word in tokens.word_numbers for word in form.split(" ")))
        forms += [form for form in possible if len(tokens.find(form))]
    return list(dict.fromkeys(forms))


def own_table(gazetteer: Gazetteer) -> pd.DataFrame:
    """Return the exported columns of an `own_gazetteer`, with the `reason` for each name that has no footprint."""
    reasons = [_why_no_footprint(gazetteer, name) for name in gazetteer.names.index]
    return gazetteer.names[_COLUMNS].assign(reason=pd.array(reasons, dtype="str"))


def own_layer(
    gazetteer: Gazetteer, drawn: name_map.NameMap | None = None, *, shape: export.Shape = "outer"
) -> gpd.GeoDataFrame:
    """Return `own_table` with the footprints and their measures, as in `export.names_table`.

    `drawn` is the gazetteer's map, if it has been drawn already.
    """
    if drawn is None:
        drawn = name_map.draw(gazetteer, MIN_MAP_SCORE)
    table = own_table(gazetteer)
    return export.with_footprints(table, export.measure_footprints(gazetteer, drawn, table, shape))


def _respaced(key: str) -> list[str]:
    """Return a key with one space more or one less. One word alone is not cut near its ends: Alamo is no "a lamo"."""
    margin = 1 if " " in key else _MIN_SPLIT_LETTERS
    return [
        key[:cut] + (key[cut + 1 :] if key[cut] == " " else f" {key[cut:]}")
        for cut in range(margin, len(key) - margin + 1)
        if key[cut - 1] != " "
    ]


def _share_out_keys(
    names: Sequence[OwnName], implied: Sequence[Sequence[str]], key_of: dict[str, str], vocabulary: Vocabulary
) -> pd.DataFrame:
    """Return a row per name, with no key in two rows.

    A term comes before any variant, and a variant before any `implied` spelling. Among equals the earlier name wins.
    """
    owner: dict[str, int] = {}
    same_as: dict[int, int] = {}
    for row, name in enumerate(names):
        key = key_of[name.term]
        forms = keys_that_count(key, vocabulary) if key else []
        if key in owner or (forms[1:] and all(form in owner for form in forms[1:])):
            same_as[row] = next(owner[form] for form in forms if form in owner)
        for form in forms:
            owner.setdefault(form, same_as.get(row, row))
    for row, spellings in chain(enumerate(name.variants for name in names), enumerate(implied)):
        for key in filter(None, map(key_of.get, spellings)):
            for form in keys_that_count(key, vocabulary):
                owner.setdefault(form, same_as.get(row, row))
    keys: list[list[str]] = [[] for _ in names]
    for key, row in owner.items():
        keys[row].append(key)
    return pd.DataFrame(
        {
            "key": [own[0] if own else "" for own in keys],
            "keys": [tuple(own) for own in keys],
            "term": [name.term for name in names],
            "variants": ["|".join(name.variants) for name in names],
            "same_as": [names[same_as[row]].term if row in same_as else "" for row in range(len(names))],
            "score": 1.0,
            "status": ACCEPTED,
        }
    )


def _other_spellings(indexed: IndexedCorpus, keys: Sequence[str], starts: dict[str, Ints], *, given: set[str]) -> str:
    """Return the keys that are used but were not given, each as it is first written, joined by a vertical bar."""
    tokens, written = indexed.stream, []
    for key in keys:
        is_plural = key.endswith("s") and key[:-1] in keys  # "Shaw's" is not worth listing beside Shaw
        if key not in given and not is_plural and len(starts[key]):
            first, *rest = range(starts[key][0], starts[key][0] + key.count(" ") + 1)
            pieces = [tokens.spellings[tokens.spelling[first]]]
            for token in rest:
                joiner = scanner.JOINERS[tokens.gap[token]] if tokens.gap[token] < scanner.PAUSE else " "
                pieces += [joiner, tokens.spellings[tokens.spelling[token]]]
            written.append("".join(pieces))
    return "|".join(written)


def _find(indexed: IndexedCorpus, keys: Sequence[Sequence[str]], punctuated: set[str]) -> dict[str, Ints]:
    """Return the tokens at which each key starts. Only the `punctuated` keys may run across punctuation."""
    return {
        key: indexed.stream.find(key, across=scanner.SENTENCE if key in punctuated else scanner.PAUSE)
        for key in chain.from_iterable(keys)
    }


def _mentions_by_part(
    indexed: IndexedCorpus, keys: Sequence[Sequence[str]], punctuated: set[str]
) -> tuple[pd.DataFrame, Pools]:
    """Return the names' mentions, with claims learnt apart in each part of the corpus, and the pools that draw them."""

    def mentions_in(own: IndexedCorpus) -> pd.DataFrame:
        return _mentions(_outermost_uses(own, keys, _find(own, keys, punctuated)))

    parts = divide(indexed)
    if len(parts) == 1:
        return mentions_in(indexed), Pools.of(indexed)
    each = []
    for part in parts:
        own = part.indexed(indexed)
        if len(own.stream):
            each.append(PartClaims(part, own.author_ids, mentions_in(own), np.ones(len(keys))))
    mentions = pd.concat([own.mentions_in_whole() for own in each], ignore_index=True)
    return mentions, Pools.of(indexed, Weighing.of(each, len(indexed)))


def _outermost_uses(indexed: IndexedCorpus, keys: Sequence[Sequence[str]], starts: dict[str, Ints]) -> Occurrences:
    """Return the uses that lie within no longer one. All of a name's keys are one phrase, numbered by its row."""
    each_key = list(chain.from_iterable(keys))
    tokens = np.concatenate([np.empty(0, np.int32), *(starts[key] for key in each_key)])
    indptr = to_indptr(np.array([len(starts[key]) for key in each_key], int))
    by_key = Occurrences.of(indexed, tokens, indptr, np.array([key.count(" ") + 1 for key in each_key], int))
    name = np.repeat(np.arange(len(keys), dtype=np.int32), [len(own) for own in keys])[by_key.phrase]
    # In reading order with the longest first, a use is outermost if it ends after all those before it.
    order = np.lexsort((-by_key.stop, by_key.start))
    kept = order[np.diff(np.maximum.accumulate(by_key.stop[order]), prepend=0) > 0]
    kept = kept[np.argsort(name[kept], kind="stable")]
    return Occurrences(indexed, len(keys), name[kept], by_key.start[kept], by_key.stop[kept])


def _mentions(uses: Occurrences) -> pd.DataFrame:
    """Return `claims.mentions` as the corpus teaches them, or from cue words alone if it teaches too few.

    The model learns from neighbours who claim the same name. Where few texts name any place, as in reports to a city,
    it finds none, and takes even "in Dorchester" for a passing mention.
    """
    learned, by_cues = claims.mentions(uses, np.ones(uses.n_phrases)), claims.mentions(uses, None)
    learned_claims, cued_claims = (
        (claims.strength(table["probability"].to_numpy()) >= claims.CLAIM_THRESHOLD).sum()
        for table in (learned, by_cues)
    )
    return learned if learned_claims >= _MIN_LEARNED_SHARE * cued_claims else by_cues


def _why_no_footprint(gazetteer: Gazetteer, name: int) -> str:
    row = gazetteer.names.loc[name]
    if gazetteer.footprint(name) is not None:
        return ""
    if row["same_as"]:
        return SAME_AS.format(term=row["same_as"])
    if not row["documents"]:
        return NEVER_MENTIONED
    if row["authors"] < MIN_CLAIMANTS:
        return TOO_FEW_USE
    return TOO_FEW_CLAIM if row["claimants"] < MIN_CLAIMANTS else NO_AGREED_PLACE
