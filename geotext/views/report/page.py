"""Puts the report together."""

import base64
import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from geotext.corpus import writing
from geotext.corpus.model import Corpus
from geotext.errors import NotPreparedError, UnsuitableCorpusError
from geotext.progress import report
from geotext.service import documents, forewords, names, proposals, review, terms
from geotext.service.access import Role
from geotext.service.api import as_study
from geotext.service.study import Study
from geotext.views import basemap, figures, name_maps, wording
from geotext.views.report import entries, sections

FORMATS = (".html", ".htm")
_HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HERE), autoescape=True, undefined=jinja2.StrictUndefined
)


def build(
    study: Study,
    *,
    title: str | None = None,
    summary: str | None = None,
    credit: str | None = None,
    excerpts: bool = False,
) -> bytes:
    """It is drawn as a viewer without detail would see the corpus, so it holds only what such a link shows."""
    study.require(Role.OWNER, "make the report")
    study = review.frozen(study)
    documents.backdrop(study)
    works: tuple[Callable[[Study], object], ...] = (proposals.ranking, terms.catalogue)
    for work in works:
        with suppress(UnsuitableCorpusError):
            work(study)
    seen = study.as_viewer()
    title, credit = title or wording.title(study.name), credit or forewords.credit(study)
    ground, city, listed, found = basemap.ground(documents.backdrop(seen)), [], [], []
    with suppress(NotPreparedError, UnsuitableCorpusError):
        city = name_maps.city(study.space, names.city_map(seen))
        listed = entries.of_names(seen, study if excerpts else None)
    with suppress(NotPreparedError, UnsuitableCorpusError):
        found = entries.of_terms(seen, study if excerpts else None)
    report("Writing the report")
    parts = sections.that_exist(seen)
    data = {
        "ground": entries.pack(ground),
        "city": entries.pack(city),
        "signposts": entries.pack([name_maps.context(study.space, names.signposts(seen))] if listed else []),
        "entries": listed + found,
        "sections": [
            {"map": entries.pack(part.layers), "plot": part.plot and entries.plot(part.plot)} for part in parts
        ],
    }
    picture = figures.render([*ground, *city], title=title, credit=credit, suffix=".png", dpi=110)
    assets = [basemap.LEAFLET_FOLDER / "leaflet", basemap.ASSETS_FOLDER / "map", _HERE / "report"]
    page = _TEMPLATES.get_template("report.html").render(
        title=title,
        summary=re.split(r"\n\s*\n", (forewords.read(study).summary if summary is None else summary).strip()),
        credit=credit,
        size=wording.size(documents.summary(seen)),
        today=f"{date.today():%d %B %Y}".lstrip("0"),
        by_hosts=forewords.by_hosts(study),
        invented=study.corpus.invented,
        excerpts=excerpts,
        names=listed,
        terms=found,
        sections=parts,
        picture=base64.b64encode(picture).decode(),
        style=Markup("\n".join(_asset(path.with_suffix(".css")) for path in assets)),
        script=Markup(";\n".join(_asset(path.with_suffix(".js")) for path in assets)),
        data=Markup(json.dumps(data, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")),
    )
    return page.encode()


def write_report(subject: Corpus | Study, path: str | Path, **options: Any) -> None:
    """As `geotext report` does. The options are `title`, `summary`, `credit` and `excerpts`."""
    writing.check_format(Path(path), FORMATS)
    writing.write_bytes(build(as_study(subject), **options), Path(path))


def _asset(path: Path) -> str:
    """Without Leaflet's pointers to files beside it."""
    return re.sub(r"url\(images/[^)]*\)|//# sourceMappingURL=\S*", "", path.read_text(encoding="utf-8"))
