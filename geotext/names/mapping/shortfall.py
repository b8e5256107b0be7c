"""Decides whether a map of names is too thin to stand without a word, and says why and what would work."""

from geotext.corpus.model import Corpus
from geotext.names.mapping.name_map import NameMap

_FEW_NAMES = 5
_SELDOM_SHARE = 0.05  # of the authors, who claim any name on the map
_OFTEN_SHARE = 0.3  # from this, a few names are all that a small town has
_COUNTRY_SCALE_M = 100_000
_FEW_TEXTS = 1_000
_FEW_AUTHORS = 30
_OWN_LIST = "your own list of names, on the Names page or with geotext names --names FILE"


def explain_shortfall(name_map: NameMap, corpus: Corpus) -> str | None:
    """Return why a map has few names or little behind them, and what would work. None if it needs no such word.

    It does if under 5% of the authors claim any name on it, or if it has under five names and under 30% claim one.
    The cause is too little text where there are under 1,000 texts or 30 authors, and otherwise the kind of text.
    Texts that are strewn over a country always get one.

    Parameters
    ----------
    name_map
        From `name_map.draw`, at the usual threshold.
    corpus
        The documents that it was drawn from.

    Examples
    --------
    >>> import geotext
    >>> from geotext.names.finding import find_gazetteer
    >>> from geotext.names.mapping.name_map import draw
    >>> gazetteer = find_gazetteer(geotext.load("example-saltmere"))
    >>> explain_shortfall(draw(gazetteer, 0.25), gazetteer.indexed.corpus) is None
    True
    """
    if name_map.scale_m > _COUNTRY_SCALE_M:
        return (
            "These texts are spread over a country or more, too thinly to tell what neighbourhoods are called, so any "
            "names on the map are towns or no places at all. What would work: the texts of one city, which a boundary "
            f"picks out when you import them; or {_OWN_LIST}."
        )
    names, share = len(name_map.areas), name_map.claiming_share
    if share >= (_OFTEN_SHARE if names < _FEW_NAMES else _SELDOM_SHARE):
        return None
    outcome = "no likely name was found" if names == 0 else "the map is incomplete, and names on it may be wrong"
    authors = corpus.documents["author"]
    if len(corpus) < _FEW_TEXTS:
        return (
            f"There are too few texts to tell what the neighbourhoods are called, so {outcome}. "
            f"What would work: a few thousand texts, best of all ads or listings; or {_OWN_LIST}."
        )
    if (authors != "").all() and authors.nunique() < _FEW_AUTHORS:
        return (
            f"These texts are by too few authors to tell what the neighbourhoods are called, so {outcome}. "
            f"What would work: texts by some hundreds of people; or {_OWN_LIST}."
        )
    return (
        f"These texts seldom name their neighbourhood, so {outcome}. What would work: ads or listings; "
        f"a survey that asks people what they call their area; more texts; or {_OWN_LIST}."
    )
