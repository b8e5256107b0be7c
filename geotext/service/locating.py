"""Where a text is from."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.corpus import query_texts
from geotext.locate import explanation, methods, prediction
from geotext.locate.default import DefaultLocator
from geotext.service import names
from geotext.service.access import Role
from geotext.service.study import Study

Answer = explanation.LocationExplanation
Kind = methods.Kind
Method = methods.Method


def locator(study: Study) -> DefaultLocator:
    def train() -> dict[str, pd.DataFrame]:
        return DefaultLocator.train(study.stream, study.space, study.indexed.author_ids).to_tables()

    return study.once("locator", lambda: DefaultLocator.from_tables(study.space, study.kept("locator tables", train)))


def locate(study: Study, asked: query_texts.QueryTexts, method: Method = "default") -> pd.DataFrame:
    """The rows that were asked about, each with its position and radius."""
    study.require(Role.OWNER, "locate a file of texts")
    methods.check_method(method)
    if method == "default":
        return prediction.predict_positions(locator(study), asked)
    from geotext.service import signatures  # slow to import

    return prediction.predict_positions(signatures.models(study).locator(method), asked)


def prepare(study: Study) -> None:
    """All the slow work that the first `answer` would wait for."""
    locator(study)
    names.city_map(study)
    answer(study, example(study))


def example(study: Study) -> str:
    return explanation.example_phrase(locator(study))


def answer(study: Study, text: str) -> Answer:
    drawn = names.city_map(study)

    def explain() -> Answer:
        found = explanation.explain_location(
            locator(study), text, drawn.areas, widely_used_only=not study.access.detail
        )
        if study.access.detail:
            return found
        sample = np.arange(0, len(study.space), len(study.space) // 20_000 + 1)
        return replace(found, surface=found.surface.anonymised(study.anonymity, sample))

    return study.recent(("answer", text, drawn), explain)
