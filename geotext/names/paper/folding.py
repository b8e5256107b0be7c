"""Folds the paper's n-grams into names, with no name list.

McKenzie et al. count "to Dupont" and "Dupont Circle is" as right answers. To be set beside a list of names, such
phrases must first become the one name that they are about.
"""

import pandas as pd

from geotext.names.spelling import lexicon, string_similarity
from geotext.names.spelling.spellings import contains_phrase, normal_form

_CUE_WORDS = frozenset().union(
    *(lexicon.CONTEXT[cue] for cue in ("inside", "near", "article", "link", "copula", "conjunction"))
)
_NAME_WORDS = lexicon.CONTEXT["qualifier"] | lexicon.CONTEXT["generic"]
_FOREIGN_ARTICLES = lexicon.CONTEXT["article"] - {"the"}
_COMMON_NOUNS = _NAME_WORDS | string_similarity.GENERIC | string_similarity.HEADS | string_similarity.KIND_WORDS
_MIN_FRAGMENT_SHARE = 0.5  # of a phrase's uses, within one longer name
_MAX_CONTEXT_SHARE = 0.25  # of a name's uses, with one more word that has a capital


def fold_into_names(ranked: pd.DataFrame) -> pd.DataFrame:
    """Return the names that the paper's ranked n-grams are about, best first.

    Ordinary words around a name are stripped ("in Adams Morgan"), and a fragment joins the name that holds most of its
    uses ("Morgan"). A name takes the best score of its phrases. A phrase with no name in it stays, as a wrong answer.

    Parameters
    ----------
    ranked
        All of one city's n-grams, from `random_forest.rank`: `key`, `term`, `uses` and `score`.

    Returns
    -------
    A row per name: `term`, `score` and `variants`, which are its other phrases, most used first, joined by a vertical
    bar.

    Examples
    --------
    >>> terms = ["Adams Morgan", "in Adams", "Adams", "Morgan"]
    >>> ranked = pd.DataFrame({"term": terms, "uses": [90, 60, 100, 95], "score": [0.5, 0.8, 0.4, 0.3]})
    >>> fold_into_names(ranked.assign(key=ranked["term"].str.lower()))
               term  score               variants
    0  Adams Morgan    0.8  Adams|Morgan|in Adams
    """
    terms = dict(zip(ranked["key"], ranked["term"], strict=True))
    phrases = ranked.assign(name=name_keys(ranked)).sort_values("uses", ascending=False, kind="stable")
    rows = [
        (terms[name], own["score"].max(), "|".join(own.loc[own["key"] != name, "term"]))
        for name, own in phrases.groupby("name", sort=False)
    ]
    names = pd.DataFrame(rows, columns=["term", "score", "variants"])
    return names.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def name_keys(ngrams: pd.DataFrame) -> list[str]:
    """Return for each n-gram (`key`, `term`, `uses`) the key of the n-gram that is its name, which may be its own."""
    terms = dict(zip(ngrams["key"], ngrams["term"], strict=True))
    uses = dict(zip(ngrams["key"], ngrams["uses"], strict=True))
    stripped = {key: _strip(key, terms, uses) for key in terms}
    most_used = sorted(terms, key=uses.__getitem__, reverse=True)
    whole: dict[str, str] = {}
    for key in most_used:
        words = key.split(" ")
        for size in range(1, len(words)):
            for part in (" ".join(words[:size]), " ".join(words[-size:])):
                is_fragment = part in uses and uses[key] >= _MIN_FRAGMENT_SHARE * uses[part]
                # "Ballard" is no fragment of "in Ballard".
                if is_fragment and not contains_phrase(part, stripped[key]):
                    whole.setdefault(part, stripped[key])

    def whole_name(name: str) -> str:
        passed = []
        while name in whole and name not in passed:
            passed.append(name)
            name = whole[name]
        return name

    name_of = {key: whole_name(stripped[key]) for key in terms}
    usual_spelling: dict[str, str] = {}
    for name in sorted(dict.fromkeys(name_of.values()), key=lambda name: (-uses[name], name)):
        usual_spelling.setdefault(normal_form(name), name)
    return [usual_spelling[normal_form(name_of[key])] for key in ngrams["key"]]


def _strip(key: str, terms: dict[str, str], uses: dict[str, int]) -> str:
    """Return a phrase without the ordinary words at its ends, as far as what is left is an n-gram too."""
    words = key.split(" ")
    if len(words) == 1:
        return key
    written = terms[key].replace("-", " ").split()
    if len(written) != len(words):
        written = [terms.get(word, word) for word in words]
    ends = [(words[0], written[0], " ".join(words[1:])), (words[-1], written[-1], " ".join(words[:-1]))]
    ends = [(word, spelling, rest) for word, spelling, rest in ends if rest in terms]
    for word, spelling, rest in ends:
        # A capital keeps the article of De Pijp.
        is_cue = word in _CUE_WORDS and (spelling.islower() or word not in _FOREIGN_ARTICLES)
        if is_cue or (spelling.islower() and not terms[rest].islower()):
            return _strip(rest, terms, uses)
    # "Petworth Metro" and "Ballard Apartment" are a small part of the uses of a name. So is First Hill of Hill.
    for word, _, rest in sorted(ends, key=lambda end: uses[end[2]]):
        makes_a_name = word in _NAME_WORDS or word.isdigit()
        stands_alone = not terms[rest].islower() and not set(string_similarity.core_words(rest)) <= _COMMON_NOUNS
        if stands_alone and not makes_a_name and uses[key] <= _MAX_CONTEXT_SHARE * uses[rest]:
            return _strip(rest, terms, uses)
    return key
