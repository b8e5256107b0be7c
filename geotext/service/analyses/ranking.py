"""The names that the model proposes for a corpus, before any review."""

from geotext.errors import UnsuitableCorpusError
from geotext.names.detection import ranker
from geotext.names.detection.merging import MergedRanking
from geotext.names.detection.scoring import Ranking
from geotext.names.spelling.spellings import Vocabulary
from geotext.result_tables import Tables
from geotext.service.analyses import documents
from geotext.service.cache import cached
from geotext.service.view import View
from geotext.text.indexed import IndexedCorpus


@cached(documents_only=True)
def indexed_for_names(view: View) -> IndexedCorpus:
    """Return the indexed corpus with its authors as the name methods count them. See `IndexedCorpus.by_place`."""
    return documents.indexed(view).by_place()


def model_ranking(view: View) -> Ranking:
    """Return the shipped model's ranking, which has seen neither the corpus's lists nor its decisions."""
    tables = _ranking_tables(view)
    return MergedRanking(**tables) if "parts" in tables else Ranking(**tables)


@cached(documents_only=True, on_disk=True)
def _ranking_tables(view: View) -> Tables:
    return dict(vars(ranker.rank(indexed_for_names(view))))


@cached(documents_only=True)
def vocabulary(view: View) -> Vocabulary:
    """Return the model's names with their spellings."""
    return Vocabulary.of(indexed_for_names(view), model_ranking(view))


@cached(documents_only=True)
def bare_vocabulary(view: View) -> Vocabulary:
    """Return the corpus's words without the model's names, so that each phrase is a name of its own."""
    return Vocabulary(documents.indexed(view) if documents.corpus(view).has("latitude") else None)


def any_vocabulary(view: View) -> Vocabulary:
    """Return the model's vocabulary, or the bare one if no names can be found. Decisions are recorded either way."""
    try:
        return vocabulary(view)
    except UnsuitableCorpusError:
        return bare_vocabulary(view)
