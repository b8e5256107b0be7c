"""Renders the report's contents as one HTML file."""

import base64
import json
import re
from datetime import date
from pathlib import Path

import jinja2
import pandas as pd
from markupsafe import Markup

from geotext.service.report import ReportContents
from geotext.views import basemap, city_map, figures, wording
from geotext.views.figure_options import FigureOptions
from geotext.views.report import entries, methods, optional_sections

_HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HERE), autoescape=True, undefined=jinja2.StrictUndefined
)


def render(
    contents: ReportContents, *, title: str | None = None, summary: str | None = None, credit: str | None = None
) -> bytes:
    """Return the report's HTML. Unless they are given, the summary and the credit are the stored ones."""
    space, scope = contents.space, contents.summary.scope
    title = title or wording.map_title(contents.corpus_name)
    credit = credit or contents.credit
    summary = contents.owners_summary if summary is None else summary
    base = basemap.base_layers(contents.backdrop)
    city, labels, landmarks = [], [], []
    if contents.city_map:
        whole = city_map.whole_city(contents.backdrop, space, contents.city_map)
        city = [whole, *city_map.city(space, contents.city_map, contents.landmarks)]
        landmarks = entries.of_landmarks(space, contents.landmarks, contents.city_map, 2 * contents.bandwidth_m)
    if contents.context_labels is not None:
        labels = [city_map.context(space, contents.context_labels, contents.landmarks)]
    names = [entries.of_name(space, entry) for entry in contents.names]
    terms = [entries.of_term(space, entry, contents.bandwidth_m) for entry in contents.terms]
    parts = optional_sections.of(contents)
    data = {
        "ground": entries.pack(base),
        "city": entries.pack(city),
        "signposts": entries.pack(labels),
        "entries": names + landmarks + terms,
        "sections": [
            {"map": entries.pack(part.layers), "plot": entries.plot(part.plot) if part.plot else None} for part in parts
        ],
    }
    picture = figures.render(
        [*base, *city],
        title=title,
        credit=credit,
        scope=scope,
        notice=contents.shortfall,
        suffix=".png",
        record=contents.record,
        options=FigureOptions(dpi=130),
    )
    assets = [basemap.LEAFLET_FOLDER / "leaflet", basemap.ASSETS_FOLDER / "map", _HERE / "report"]
    page = _TEMPLATES.get_template("report.html").render(
        title=title,
        summary=re.split(r"\n\s*\n", summary.strip()),
        credit=credit,
        size=wording.corpus_size(contents.summary),
        scope=scope,
        shortfall=contents.shortfall,
        today=wording.day(date.today()),
        dates=wording.date_span(pd.Series(contents.summary.period or [], dtype="datetime64[us]")),
        record=contents.record.entries(),
        methods=(paragraph := methods.paragraph(contents)),
        references=methods.references(paragraph),
        by_hosts=contents.by_hosts,
        invented=contents.invented,
        excerpts=contents.excerpts,
        names=names,
        terms=terms,
        first_term=len(names) + len(landmarks),
        sections=parts,
        picture=base64.b64encode(picture).decode(),
        style=Markup("\n".join(_asset(path.with_suffix(".css")) for path in assets)),
        script=Markup(";\n".join(_asset(path.with_suffix(".js")) for path in assets)),
        data=Markup(json.dumps(data, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")),
    )
    return page.encode()


def _asset(path: Path) -> str:
    """Read a script or style sheet, without Leaflet's pointers to files beside it."""
    return re.sub(r"url\(images/[^)]*\)|//# sourceMappingURL=\S*", "", path.read_text(encoding="utf-8"))
