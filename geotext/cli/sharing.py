"""The commands that make things for other people: the report and figures."""

from argparse import Namespace
from pathlib import Path

from geotext.cli import say, sources
from geotext.corpus import writing
from geotext.errors import InputError
from geotext.service import documents, forewords, names, proposals, surfaces, terms
from geotext.views import basemap, figures, name_maps, term_maps, wording
from geotext.views.palette import BLUE
from geotext.views.report import page

_FIGURES = (".png", ".pdf")


def _save(data: bytes, path: Path) -> None:
    writing.write_bytes(data, path)
    say(f"Wrote {len(data) / 1e6:.1f} MB to {path}.")


def report(arguments: Namespace) -> None:
    study = sources.subject(arguments, page.FORMATS)
    words = {name: getattr(arguments, name) for name in ("title", "summary", "credit", "excerpts")}
    _save(page.build(study, **words), arguments.out)


def draw(arguments: Namespace) -> None:
    layer_formats = (".tif", ".gpkg", ".geojson") if arguments.term else ()
    owned, suffix = sources.subject(arguments, (*_FIGURES, *layer_formats)), arguments.out.suffix.lower()
    study = owned if arguments.exact or suffix not in _FIGURES else owned.as_viewer()
    if arguments.term:
        if terms.look_up(owned, arguments.term).circle is None:
            raise InputError(f"No text in this corpus uses {arguments.term!r}.")
        term, bandwidth_m = terms.look_up(study, arguments.term), terms.bandwidths_m(study)[1]
        if term.withheld:
            raise InputError(f"Too few people use {arguments.term!r} for a figure to be passed on. --exact draws it.")
        surface = terms.surface(study, term, bandwidth_m, relative=False)
        if suffix == ".tif":
            return _save(surfaces.geotiff(study, surface), arguments.out)
        if suffix not in _FIGURES:
            return sources.write(surfaces.layer(study, surface), arguments.out, "bands")
        drawn = term_maps.surfaces(study.space, [(term.text, BLUE, surface)], bandwidth_m)
    else:
        proposals.ranking(owned)
        drawn = name_maps.city(study.space, names.city_map(study))
    title = arguments.title or (wording.term_title([arguments.term]) if arguments.term else wording.title(study.name))
    ground, credit = basemap.ground(documents.backdrop(study)), arguments.credit or forewords.credit(study)
    return _save(figures.render([*ground, *drawn], title=title, credit=credit, suffix=suffix), arguments.out)
