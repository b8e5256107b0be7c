"""The command that writes the standalone report."""

from argparse import Namespace
from dataclasses import replace

from geotext.cli import run_record, sources
from geotext.service import kept_reports
from geotext.service.view import View
from geotext.views.report import FORMATS


def report(arguments: Namespace) -> None:
    """Write the standalone report."""
    view = sources.source_view(arguments, FORMATS)
    if arguments.context:  # files that the workspace knows nothing of
        html = _make(arguments, view)
    else:
        html = kept_reports.get(view, sorted(vars(arguments).items()), lambda: _make(arguments, view))
    sources.write_bytes(html, arguments.out)


def _make(arguments: Namespace, view: View) -> bytes:
    # These are slow to import, and a kept report needs none of them.
    from geotext.service import report as reports
    from geotext.service.results import Results
    from geotext.views.report import page

    contents = reports.collect(Results(view), excerpts=arguments.excerpts)
    contents = replace(contents, record=run_record.of(arguments, view))
    return page.render(contents, title=arguments.title, summary=arguments.summary, credit=arguments.credit)
