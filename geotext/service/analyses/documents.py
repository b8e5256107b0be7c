"""The documents in view: their index, counts, positions, texts and exports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Floats, Ints
from geotext.corpus.model import Corpus
from geotext.demo import cities
from geotext.earth import wrap
from geotext.result_tables import Tables
from geotext.service.cache import cached
from geotext.service.view import View
from geotext.spatial.density import default_bandwidth_m
from geotext.spatial.extent import Bounds, central_bounds
from geotext.spatial.settlements import Settlements
from geotext.spatial.space import Space
from geotext.spatial.thinning import thin
from geotext.text import quotes
from geotext.text.indexed import IndexedCorpus
from geotext.text.stream import TokenStream, tokenise

MAX_POINTS = 50_000
_BACKDROP_POINTS = 20_000  # fewer, since they travel again with every click
_CONTEXT_POINTS = 25_000
_CONTEXT_TOLERANCE_DEGREES = 5e-5
_MAX_CHOICES = 200
_MIN_BYTES_TO_KEEP = 10_000_000  # less is tokenised about as fast as it would be read


@dataclass(frozen=True, eq=False)
class Backdrop:
    """What a map shows under its layers, in degrees: the documents' `points`, or else the `populated` area.

    It opens on `bounds`. If there are several `settlements` to jump between, that has each one's bounds by its number.
    `context` has the shapes of the corpus's context layers, each with its kind, polygons first.
    """

    bounds: Bounds
    points: Floats
    populated: shapely.Geometry | None
    boundary: shapely.Geometry | None
    streets: tuple[shapely.Geometry, shapely.Geometry] | None
    settlements: Mapping[int, Bounds] = field(default_factory=dict)
    context: Sequence[tuple[str, shapely.Geometry]] = ()


@dataclass(frozen=True)
class Summary:
    """The size of what is in view. `scope` says how it was narrowed, and is empty for a whole corpus."""

    documents: int
    authors: int
    period: tuple[pd.Timestamp, pd.Timestamp] | None
    scope: str


@dataclass(frozen=True)
class ReadingRemarks:
    """What the reader had to say of the files, and how many rows it set aside for each reason."""

    notes: tuple[str, ...]
    set_aside: dict[str, int]


@dataclass(frozen=True, eq=False)
class NarrowingChoices:
    """The values of each column that has few enough to narrow by, and the most prolific authors, commonest first."""

    values: dict[str, list[str]]
    authors: list[str]


@cached(documents_only=True)
def corpus(view: View) -> Corpus:
    """Return the documents that pass the view's filter. The name lists are the view's, so they are left off."""
    return replace(view.dataset.corpus, references={}).narrow(view.narrowing)


@cached(documents_only=True)
def indexed(view: View) -> IndexedCorpus:
    """Return the indexed corpus, whose order numbers the documents of every result."""
    if not is_worth_keeping(view):
        return IndexedCorpus.of(corpus(view))
    mapped = _mapped(view)
    space = Space.from_tables(_space_tables(view), mapped.boundary)
    fields = len(mapped.texts.fields)
    return IndexedCorpus.on(mapped, space, lambda: TokenStream.from_tables(_token_tables(view), fields=fields))


def is_worth_keeping(view: View) -> bool:
    """Return whether the view is of a whole stored corpus that is large enough to keep its tokens and the like."""
    return bool(view.dataset.fingerprint) and not view.narrowing and corpus(view).texts.size >= _MIN_BYTES_TO_KEEP


@cached(documents_only=True)
def _mapped(view: View) -> Corpus:
    return corpus(view).mapped()


@cached(documents_only=True, on_disk=True, size=1)
def _space_tables(view: View) -> Tables:
    return IndexedCorpus.of(_mapped(view)).space.to_tables()


@cached(documents_only=True, on_disk=True, size=1)
def _token_tables(view: View) -> Tables:
    return tokenise(indexed(view).corpus.texts, offsets=False).to_tables()


def has(view: View, role: str) -> bool:
    """Return whether any document in view has a value for a role, such as "latitude" or "label"."""
    return corpus(view).has(role)


def prepare_tokens(view: View) -> None:
    """Tokenise the texts, which kept results do without, ahead of anything that looks a phrase up."""
    _ = indexed(view).stream


def settlements(view: View) -> Settlements:
    """Return the separate settlements of the documents on the map. Most corpora have one."""
    return indexed(view).settlements


def usual_bandwidth_m(view: View) -> float:
    """Return the default bandwidth, which suits the largest settlement."""
    return default_bandwidth_m(settlements(view).largest.space)


@cached(documents_only=True)
def projection(view: View) -> Space:
    """Return the plane on which results' shapes lie, with the largest settlement's scale and no document's position."""
    return indexed(view).space.without_documents(settlements(view).largest.space.scale_m)


@cached(documents_only=True)
def summary(view: View) -> Summary:
    """Return the numbers of documents and authors, the period, and how the corpus was narrowed."""
    shown = corpus(view)
    times = shown.documents["time"]
    period = (times.min(), times.max()) if shown.has("time") else None
    return Summary(len(shown), len(shown.documents_by_author), period, shown.describe_scope())


@cached(documents_only=True)
def backdrop(view: View) -> Backdrop:
    """Return the first view of the map, a sample of the positions, the boundary, and an example city's streets."""
    space = indexed(view).space
    points = _degrees(view, slice(None, None, len(space) // _BACKDROP_POINTS + 1))
    boundary = None if space.boundary is None else space.shape_in_degrees(space.boundary)
    if len(settlements(view)) > 1:
        bounds = [central_bounds(positions(view, own.documents)) for own in settlements(view).each]
        return Backdrop(bounds[0], points, None, boundary, None, dict(enumerate(bounds)), _context(view))
    if view.name not in cities.EXAMPLES or boundary is None:
        return Backdrop(central_bounds(points), points, None, boundary, None, {}, _context(view))
    example = cities.generate(view.name)
    return Backdrop(boundary.bounds, points, None, boundary, (example.lanes, example.roads), {}, _context(view))


def _context(view: View) -> list[tuple[str, shapely.Geometry]]:
    """Return the context layers as one shape for each kind and dimension, with no more points than a map can carry."""
    if not (layers := corpus(view).context):
        return []
    features = pd.concat(layers.values()).explode().explode()
    pieces = []
    for (dimension, kind), own in features.groupby([-shapely.get_dimensions(features.geometry.array), "kind"]):
        shapes = own.geometry.to_numpy()
        if dimension == -1:  # streets come in short segments, which would each be too small to keep
            shapes = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(shapes)))
        pieces += [(kind, dimension, shape) for shape in shapes if dimension]
    table = pd.DataFrame(pieces, columns=["kind", "dimension", "shape"])
    shapes = thin(table["shape"].to_numpy(), tolerance=_CONTEXT_TOLERANCE_DEGREES, max_points=_CONTEXT_POINTS)
    meridian = indexed(view).space.meridian
    table["shape"] = shapely.transform(shapes, lambda xy: np.column_stack([wrap(xy[:, 0], meridian), xy[:, 1]]))
    return [
        (kind, (shapely.multilinestrings if dimension == -1 else shapely.multipolygons)(shapely.get_parts(own)))
        for (dimension, kind), own in table.dropna().groupby(["dimension", "kind"])["shape"]
    ]


def positions(view: View, documents: Ints) -> Floats:
    """Return some documents' longitudes and latitudes, thinned evenly if there are more than a map can show."""
    return _degrees(view, documents[:: len(documents) // MAX_POINTS + 1])


def openings(view: View, documents: Ints) -> pd.Series:
    """Return the start of some documents' texts."""
    return quotes.openings(indexed(view), documents)


def with_ids(view: View, table: pd.DataFrame) -> pd.DataFrame:
    """Return a copy of a table in which each `document` number has become the document's id and position."""
    return quotes.with_ids(indexed(view), table)


def export(view: View, *, all_columns: bool = False) -> pd.DataFrame:
    """Return the documents as read and, with `all_columns`, their source and the files' other columns."""
    shown = corpus(view)
    if all_columns:
        return shown.with_attributes(shown.to_frame().join(shown.documents["source"]))
    return shown.to_frame()


def set_aside(view: View) -> pd.DataFrame:
    """Return the rows that the reader could not use, with the reasons."""
    return view.dataset.corpus.set_aside


def reading_remarks(view: View) -> ReadingRemarks:
    """Return the reader's notes on the corpus, and its counts of rows set aside."""
    return ReadingRemarks(view.dataset.corpus.notes, set_aside(view)["reason"].value_counts().to_dict())


@cached(documents_only=True)
def narrowing_choices(view: View) -> NarrowingChoices:
    """Return the columns, values and authors that a filter can choose among."""
    shown, values = corpus(view), {}
    for column in ("label", "group", "source", *shown.attributes):
        counts = shown.column(column).value_counts()
        if 1 < len(counts) <= _MAX_CHOICES:
            values[column] = [value for value in counts.index if value]
    prolific = shown.documents_by_author.nlargest(_MAX_CHOICES).index
    return NarrowingChoices(values, shown.documents["author"].iloc[prolific].tolist())


def _degrees(view: View, documents: Ints | slice) -> Floats:
    mapped = indexed(view)
    longitude, latitude = (mapped.corpus.documents[axis].to_numpy()[documents] for axis in ("longitude", "latitude"))
    return np.column_stack([wrap(longitude, mapped.space.meridian), latitude])
