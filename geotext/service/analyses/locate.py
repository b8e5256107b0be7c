"""Where a text is from."""

import numpy as np
import pandas as pd

from geotext.corpus.query_texts import QueryTexts
from geotext.locate import explanation, methods, prediction
from geotext.locate.default import DefaultLocator
from geotext.locate.explanation import LocationExplanation
from geotext.result_tables import Tables
from geotext.service.analyses import names, topics
from geotext.service.analyses.documents import indexed
from geotext.service.cache import cached
from geotext.service.view import View


@cached(documents_only=True)
def locator(view: View) -> DefaultLocator:
    """Return the default locator, trained on the view's documents."""
    return DefaultLocator.from_tables(indexed(view).space, _locator_tables(view))


@cached(documents_only=True, on_disk=True)
def _locator_tables(view: View) -> Tables:
    corpus = indexed(view)
    return DefaultLocator.train(corpus.stream, corpus.space, corpus.author_ids).to_tables()


@cached(size=2)
def positions(view: View, texts: QueryTexts, method: methods.Method = "default") -> pd.DataFrame:
    """Return the rows that were asked about, each with its position and radius."""
    methods.check_method(method)
    if method == "default":
        return prediction.predict_positions(locator(view), texts)
    return prediction.predict_positions(topics.models(view).locator(method), texts)


@cached(size=2)
def positions_with_neighbourhoods(view: View, texts: QueryTexts) -> pd.DataFrame:
    """Return the default method's `positions`, and each `likely_neighbourhood`, for the telling texts alone."""
    table = positions(view, texts)
    xy = indexed(view).space.project(table["latitude"].to_numpy(), table["longitude"].to_numpy())
    found = explanation.neighbourhoods_at(names.city_map(view).areas, xy).to_numpy()
    table = table.assign(likely_neighbourhood=np.where(table["telling"], found, ""))
    table.loc[~table["telling"].to_numpy(), ["latitude", "longitude", "radius80_m"]] = np.nan
    return table


@cached(documents_only=True)
def example_phrase(view: View) -> str:
    """Return a phrase to open the page with, which many authors use in one place."""
    return explanation.example_phrase(locator(view))


@cached(size=16)
def explain(view: View, text: str) -> LocationExplanation:
    """Return one text's point, radius, surface, likeliest neighbourhoods and deciding words."""
    return explanation.explain_location(locator(view), text, names.city_map(view).areas)


def similar_texts(view: View, text: str, most: int = 8) -> pd.DataFrame:
    """Return the documents most like a text, away from where it is likely to be from."""
    return topics.models(view).similar_texts(text, explain(view, text).xy, most)
