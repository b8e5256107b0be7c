"""Features of a phrase's own words: how rare they are, what they mean, and how much of their use is this phrase."""

import numpy as np
import pandas as pd

from geotext.names.detection.cues import TokenCues
from geotext.names.detection.numbered_districts import NUMBER
from geotext.names.occurrences import Occurrences
from geotext.names.spelling import lexicon
from geotext.names.spelling.city_words import city_words
from geotext.text import languages


def features(uses: Occurrences, terms: pd.DataFrame) -> pd.DataFrame:
    """Return a row of features per phrase. `terms` has each one's `key`, `term` and number of `uses`."""
    indexed, stream = uses.indexed, uses.indexed.stream
    example = np.searchsorted(uses.phrase, np.arange(uses.n_phrases))
    start = uses.start[example]
    length = uses.stop[example] - start
    # A row per phrase, padded by repeating its last word.
    tokens = start[:, None] + np.minimum(np.arange(length.max()), length[:, None] - 1)
    words, cue = stream.word[tokens], TokenCues.at(indexed, tokens)
    totals, count = np.bincount(stream.word), terms["uses"].to_numpy()
    vocabulary = pd.Series(stream.words, dtype="str")
    is_number = vocabulary.str.fullmatch(rf"\d.*|{NUMBER}").to_numpy()[words]
    is_city = city_words(indexed)[words]
    # "Kreis 4", "XI. kerület" and "Dublin 4".
    is_small = vocabulary.str.fullmatch(NUMBER).to_numpy()[words]
    is_numbered_district = (is_small[:, 0] & cue["head"][:, -1]) | ((cue["head"] | is_city)[:, 0] & is_small[:, -1])
    is_unspaced = np.asarray(indexed.is_unspaced[words].all(axis=1))
    is_korean = terms["key"].str.match(r"\p{Hangul}").to_numpy()  # where a letter is a whole syllable
    written = pd.Series([stream.spellings[number].lower() for number in stream.spelling[tokens].ravel().tolist()])
    whole = terms["term"].str.lower()
    rare_zipf = languages.rare_word_zipf([*written, *whole], indexed.languages)
    by_word, as_one_word = rare_zipf[: len(written)].reshape(tokens.shape), rare_zipf[len(written) :]
    columns = {
        # A name in an unspaced script is like one word, however many tokens it has.
        "words": np.where(is_unspaced, 1, length),
        "unspaced_tokens": np.where(is_unspaced, length, 0),
        "letters": np.where(is_unspaced | is_korean, np.nan, vocabulary.str.len().to_numpy()[words].mean(axis=1)),
        "has_number": is_number.any(axis=1),
        "is_numbered_district": (length == 2) & is_numbered_district,
        "has_city": is_city.any(axis=1),
        "has_conjunction": cue["conjunction"].any(axis=1),
        "has_preposition": (cue["inside"] | cue["near"]).any(axis=1),
        "share_of_rarest": count / totals[words].min(axis=1),
        "long_list_zipf": np.where(is_unspaced, as_one_word, by_word.min(axis=1)),
    }
    zipf = np.where(is_unspaced[:, None], np.maximum(as_one_word, 2.5)[:, None], indexed.zipf[words])
    columns |= {"rarest_zipf": zipf.min(axis=1), "commonest_zipf": zipf.max(axis=1)}
    for end, at in (("first", 0), ("last", -1)):
        word = words[:, at]
        columns[f"{end}_zipf"] = zipf[:, at]
        columns[f"{end}_capitals"] = indexed.capital_share[word]
        columns[f"{end}_in_corpus"] = np.where(is_unspaced, count, totals[word]) / len(stream)
        columns[f"share_of_{end}"] = count / totals[word]
        for role in ("qualifier", "generic", "head", "article", "link"):
            columns[f"{end}_is_{role}"] = cue[role][:, at]
    columns |= {f"is_{kind}": cue[kind][:, 0] | cue[kind][:, -1] for kind in lexicon.KINDS}
    for kind, endings in lexicon.JOINED.items():
        joined = terms["key"].str.contains(rf"\S\S(?:{'|'.join(endings)})$").to_numpy()
        known = {"head": "last_is_head"}.get(kind, f"is_{kind}")
        columns[known] = columns.get(known, False) | joined
    return pd.DataFrame(columns)
