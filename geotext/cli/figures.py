"""The command that writes figures, and surfaces for a GIS."""

from argparse import Namespace

from geotext.cli import run_record, say, sources
from geotext.errors import InputError
from geotext.service import report_metadata
from geotext.service.analyses import documents, names, shortfall, terms
from geotext.service.results import Results
from geotext.spatial.surface import Surface, to_geotiff, to_layer
from geotext.views import basemap, city_map, figures, term_maps, wording
from geotext.views.figure_options import FORMATS, FigureOptions
from geotext.views.palette import BLUE

_SURFACES = (".tif", ".gpkg", ".geojson")


def draw(arguments: Namespace) -> None:
    """Write a figure of the names or of one term, or the term's surface for a GIS."""
    options = FigureOptions(arguments.extent, arguments.size, arguments.dpi, arguments.inset)
    if not 0 <= arguments.min_score <= 1:
        raise InputError("--min-score must be from 0 to 1.")
    owner = Results(sources.source_view(arguments, FORMATS + _SURFACES if arguments.term else FORMATS))
    space, suffix = owner.get(documents.projection), arguments.out.suffix.lower()
    if suffix == ".tif":
        surfaces = {arguments.term: _surface(owner, owner, arguments.term)}
        sources.write_bytes(to_geotiff(space, surfaces, run_record.of(arguments, owner.view).entries()), arguments.out)
        return
    if suffix in _SURFACES:
        layer = to_layer(space, {arguments.term: _surface(owner, owner, arguments.term)}, "term")
        sources.write(arguments, owner.view, layer, "bands")
        return
    shown = owner if arguments.exact else owner.for_the_public()
    if arguments.term:
        surface, bandwidth_m = _surface(owner, shown, arguments.term), shown.get(terms.bandwidth_choices_m)[1]
        drawn = term_maps.surfaces(space, [(arguments.term, BLUE, surface)], bandwidth_m)
        drawn += city_map.signposts(shown)
        title, notice = wording.term_title([arguments.term]), None
    else:
        name_map = shown.get(names.city_map, arguments.min_score)
        drawn = city_map.city(space, name_map, shown.get(names.landmarks))
        drawn.append(city_map.whole_city(shown.get(documents.backdrop), space, name_map))
        title, notice = wording.map_title(owner.view.name), shown.get(shortfall.notice)
    figure = figures.render(
        [*basemap.base_layers(shown.get(documents.backdrop)), *drawn],
        title=arguments.title or title,
        credit=arguments.credit or report_metadata.credit(owner.view),
        scope=shown.get(documents.summary).scope,
        notice=notice,
        suffix=suffix,
        record=run_record.of(arguments, owner.view),
        options=options,
    )
    sources.write_bytes(figure, arguments.out)
    if notice:
        say(notice)


def _surface(owner: Results, shown: Results, text: str) -> Surface:
    if owner.get(terms.surface, text) is None:
        where = "that the filter leaves" if owner.view.narrowing else "in this corpus"
        raise InputError(f"No text {where} uses {text!r}.")
    surface = shown.get(terms.surface, text)
    if surface is None:
        raise InputError(f"Too few people use {text!r} for a figure to be passed on. --exact draws it.")
    return surface
