"""The names that the model proposes for a corpus, before any review."""

from geotext.errors import NotPreparedError, UnsuitableCorpusError
from geotext.names.detection import ranker
from geotext.names.spelling.spellings import Vocabulary
from geotext.service.study import Study
from geotext.text.indexed import IndexedCorpus


def indexed(study: Study) -> IndexedCorpus:
    return study.once("city by place", lambda: study.indexed.by_place())


def ranking(study: Study) -> ranker.Ranking:
    """The shipped model's own ranking. It has seen neither the corpus's lists nor its decisions."""
    return ranker.Ranking(**study.kept("ranking", lambda: vars(ranker.rank(indexed(study)))))


def vocabulary(study: Study) -> Vocabulary:
    return study.once("vocabulary", lambda: Vocabulary.of(indexed(study), ranking(study)))


def bare_vocabulary(study: Study) -> Vocabulary:
    """The corpus's words with no proposals, under which each phrase is a name of its own."""
    return study.once("bare vocabulary", lambda: Vocabulary(study.indexed if study.corpus.has("latitude") else None))


def any_vocabulary(study: Study) -> Vocabulary:
    """The model's, or the bare one where there are no names to be had. Decisions can be recorded either way."""
    try:
        return vocabulary(study)
    except (UnsuitableCorpusError, NotPreparedError):
        return bare_vocabulary(study)
