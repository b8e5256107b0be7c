"""The standalone report."""

from pathlib import Path

from geotext.api.reading import view_of
from geotext.corpus import writing
from geotext.corpus.inputs import CorpusLike
from geotext.service import report
from geotext.service.results import Results


def write_report(
    data: CorpusLike,
    path: str | Path,
    *,
    title: str | None = None,
    summary: str | None = None,
    credit: str | None = None,
    excerpts: bool = False,
) -> None:
    """Write the standalone report, as `geotext report` does.

    It is one HTML file that needs no network. It names no author, gives no exact position, and shows nothing that
    rests on fewer than five authors.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    path
        The .html file to write.
    title, summary, credit
        Your own words. For a stored corpus, the summary and the credit are by default those of the Share page.
    excerpts
        Whether to quote a few sentences for each name and term.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.write_report(city, "report.html", summary="Two districts go by other names.")
    """
    from geotext.views.report import FORMATS, page  # slow to import

    writing.check_format(Path(path), FORMATS)
    contents = report.collect(Results(view_of(data)), excerpts=excerpts)
    writing.write_bytes(page.render(contents, title=title, summary=summary, credit=credit), Path(path))
