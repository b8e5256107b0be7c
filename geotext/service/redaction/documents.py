"""The counts and the backdrop, as viewers get them."""

from dataclasses import replace

import numpy as np

from geotext.service.analyses import (
    documents,
)
from geotext.service.analyses.documents import indexed
from geotext.service.cache import cached
from geotext.service.redaction.common import anonymity_of, every_nth, safe_extents
from geotext.service.redaction.registry import replaces
from geotext.service.view import View
from geotext.spatial.contours import union
from geotext.spatial.extent import Bounds, populated_area


@replaces(documents.summary)
def _summary(view: View) -> documents.Summary:
    """A filter names no author, whether it is by author or by the column that holds them."""
    return replace(documents.summary(view), scope=documents.corpus(view).describe_scope(name_author=False))


@replaces(documents.backdrop)
@cached(documents_only=True)
def _backdrop(view: View) -> documents.Backdrop:
    """The populated area stands for the points, and the bounds are rounded lest they be the outermost few's."""
    whole, corpus, each = documents.backdrop(view), indexed(view), documents.settlements(view).each
    populated = union([own.shape_on_whole(populated_area(own.space, corpus.weights[own.documents])) for own in each])
    area = anonymity_of(view).safe_parts(populated, every_nth(view, documents.MAX_POINTS))
    shown = {number: _rounded_out(own) for number, own in whole.settlements.items() if number in safe_extents(view)}
    return replace(
        whole,
        bounds=whole.bounds if whole.streets else next(iter(shown.values()), _rounded_out(whole.bounds)),
        points=np.empty((0, 2)),
        populated=corpus.space.shape_in_degrees(area),
        settlements=shown if len(shown) > 1 else {},
    )


def _rounded_out(bounds: Bounds) -> Bounds:
    hundredths = np.array(bounds) * 100
    (west, south), (east, north) = np.floor(hundredths[:2]) / 100, np.ceil(hundredths[2:]) / 100
    return float(west), float(south), float(east), float(north)
