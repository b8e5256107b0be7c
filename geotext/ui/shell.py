"""What surrounds every page: navigation, and turning a user's mistake into a message."""

from urllib.parse import parse_qs

import streamlit as st
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx

from geotext.errors import GeotextError
from geotext.resources import ROOT
from geotext.service.access import Access, Role
from geotext.ui.server import gate, preload

_PAGES = {
    "overview": ("Overview", "map", Role.VIEWER),
    "terms": ("Terms", "search", Role.VIEWER),
    "names": ("Names", "location_city", Role.VIEWER),
    "places": ("Places", "travel_explore", Role.VIEWER),
    "review": ("Review", "fact_check", Role.REVIEWER),
    "compare": ("Compare", "compare", Role.VIEWER),
    "time": ("Time", "schedule", Role.VIEWER),
    "locate": ("Locate", "my_location", Role.VIEWER),
    "classify": ("Classify", "label", Role.VIEWER),
    "share": ("Share", "share", Role.OWNER),
    "load": ("Load", "upload_file", Role.OWNER),
}
# Parameters of the address that several pages have, each with a meaning of its own.
_SHARED_KEYS = ("tab", "show", "method", "kind", "list", "text")


def is_for(name: str, role: Role) -> bool:
    """Return whether a role may open a page."""
    return role >= _PAGES[name][2]


def page(name: str, *, visible: bool = True) -> st.Page:
    """Return a page for the navigation."""
    title, icon, _ = _PAGES[name]
    return st.Page(
        ROOT / "pages" / f"{name}.py",
        title=title,
        icon=f":material/{icon}:",
        url_path=name,
        default=name == "overview",
        visibility="visible" if visible else "hidden",
    )


def main() -> None:
    """Run the page that the address names."""
    # An emoji, because a Material icon in the browser's tab would be fetched from the web.
    st.set_page_config(page_title="geotext", page_icon="🗺️", layout="wide")
    preload.wait()
    from geotext.ui.widgets import downloads, layout, text

    downloads.set_results(None)
    try:
        access = gate.visitor()
        listed = _pages_for(access)
        chosen = st.navigation([page(name, visible=name in listed) for name in _PAGES], position="top")
        access.require(_PAGES[chosen.url_path or "overview"][2], "open this page")
        _keep_choices_to_their_page(chosen.url_path)
        chosen.run()
    except GeotextError as error:
        text.notice(layout.message(error), problem=True)


def _pages_for(access: Access) -> list[str]:
    """Return the pages that a visitor may open, and that have something for them."""
    from geotext.service.results import Results
    from geotext.ui import availability
    from geotext.ui.widgets import header

    allowed = [name for name in _PAGES if is_for(name, access.role)]
    if access.is_owner or access.corpus is None:
        return allowed
    results = Results(header.open_corpus(access.corpus), access)
    return [name for name in allowed if availability.has_page(results, name)]


def _keep_choices_to_their_page(path: str) -> None:
    """Streamlit would hand a widget's value on to the next page's widget of the same key, and to its address."""
    from geotext.ui import address

    context, is_new_page = get_script_run_ctx(), st.session_state.get("last page", path) != path
    assert context is not None
    if is_new_page:
        for key in _SHARED_KEYS:
            st.session_state.pop(key, None)
        if context.is_history_navigation:
            _restore_choices_from_history(context)
    address.catch_up(has_navigated=is_new_page or context.is_history_navigation)
    st.session_state["last page"] = path


def _restore_choices_from_history(context: ScriptRunContext) -> None:
    """On Back or Forward, Streamlit drops any parameter that the page just left also had. Put those back."""
    asked = parse_qs(context.query_string, keep_blank_values=True)
    if any(key not in st.query_params for key in asked):
        st.query_params.from_dict(asked)
        with context.session_state.query_params() as parameters:
            parameters.set_initial_query_params_from_current()  # which is what widgets start from
