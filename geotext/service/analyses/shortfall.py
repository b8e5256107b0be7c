"""Why a corpus's map has few names."""

from geotext.names.mapping.shortfall import explain_shortfall
from geotext.service.analyses import documents, names
from geotext.service.view import View


def notice(view: View) -> str | None:
    """Return why the usual map has few names and what would work, or None if it has enough."""
    return explain_shortfall(names.city_map(view), documents.indexed(view).corpus)
