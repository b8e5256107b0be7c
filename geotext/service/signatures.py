"""The topics, regions and directions of Abbasi and Alesheikh, and their experiment."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from geotext.arrays import Floats
from geotext.locate.experiment import compare_methods
from geotext.locate.methods import Kind, check_kind
from geotext.locate.paper import bag_of_words, geo_indicativeness
from geotext.locate.paper.models import PaperCorpus, PaperModels
from geotext.names.finding import place_name_keys
from geotext.result_tables import Tables
from geotext.service import names, terms
from geotext.service.study import Study
from geotext.spatial.surface import Surface
from geotext.text.stream import keys


def _place_names(study: Study) -> list[str]:
    found = names.gazetteer(replace(study, access=replace(study.access, excerpts=True)))  # they are only taken out
    return study.recent(("place names", found), lambda: place_name_keys(found, study.corpus.references))


def _checksum(place_names: Sequence[str]) -> int:
    """What results depend on besides the corpus, since reviews and lists change the names."""
    return zlib.crc32("\n".join(place_names).encode())


def _corpus(study: Study) -> PaperCorpus:
    place_names = _place_names(study)
    return study.recent(("paper corpus", _checksum(place_names)), lambda: PaperCorpus.of(study.indexed, place_names))


def tagger_note(study: Study) -> str:
    return bag_of_words.tagger_note(study.once("language", lambda: bag_of_words.main_language(study.stream)))


def _models_of(study: Study, corpus: PaperCorpus) -> PaperModels:
    checksum = _checksum(corpus.place_names)

    def build() -> PaperModels:
        kept = study.kept(("paper words", checksum, tagger_note(study)), lambda: {"words": corpus.select_vocabulary()})
        return PaperModels(corpus, kept["words"])

    return study.once(("paper", checksum), build)


def models(study: Study) -> PaperModels:
    return _models_of(study, _corpus(study))


def _described(study: Study, kind: Kind) -> Tables:
    check_kind(kind)
    key = ("signatures", kind, _checksum(_place_names(study)), tagger_note(study))
    return study.kept(key, lambda: geo_indicativeness.describe(models(study), kind))


def table(study: Study, kind: Kind) -> pd.DataFrame:
    found = geo_indicativeness.most_clustered_first(_described(study, kind))
    if study.access.detail:
        return found
    words = found["words"].str.split(", ").explode()
    words = words[[key in terms.common(study) for key in keys(words.tolist())]].groupby(level=0).agg(", ".join)
    return found.assign(words=words).dropna(subset="words").drop(columns="document", errors="ignore")


def surface(study: Study, kind: Kind, number: int, *, idw: bool = False) -> Surface:
    return geo_indicativeness.cell_surface(study.space, _described(study, kind), number, idw=idw)


def similar(study: Study, text: str, away_from: Floats, most: int = 8) -> pd.DataFrame:
    study.access.require_detail("read the texts")
    return models(study).similar_texts(text, away_from, most)


def experiment(study: Study) -> Tables:
    key = ("locating", _checksum(_place_names(study)), tagger_note(study))
    tables = dict(study.kept(key, lambda: compare_methods(_corpus(study), lambda corpus: _models_of(study, corpus))))
    if not study.access.detail:
        del tables["errors"]
    return tables
