"""The top of every page about a corpus: its title, the choice of corpus, the filter, and the banner."""

import uuid
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from geotext.errors import InputError, NotAllowedError, UnsuitableCorpusError
from geotext.service.analyses import documents, name_lists
from geotext.service.catalogue import Catalogue
from geotext.service.results import Results
from geotext.service.view import View
from geotext.ui import address
from geotext.ui.address import Parameters
from geotext.ui.server import gate
from geotext.ui.widgets import downloads, reviewer_name, text
from geotext.ui.widgets.progress import run_job, wait_for
from geotext.workspace.database import Workspace


def visitors_catalogue() -> Catalogue:
    """Return the corpora that this page's visitor may open."""
    return Catalogue(Workspace.at(), gate.visitor())


def open_corpus(name: str) -> View:
    """Return the view of a whole corpus as it stands now, showing progress if it is slow to open."""
    catalogue = visitors_catalogue()
    return run_job("Opening the corpus", ("open", catalogue, name), lambda: catalogue.open(name)).refreshed()


def keep_address(parameters: Parameters) -> None:
    """Write the address, with who is at this tab, so that a reload changes nobody's view, name or role."""
    address.write(parameters, reviewer_name.address_parameters(gate.visitor()))


def show(title: str) -> Results:
    """Show the header, and return the results of the view that the address asks for."""
    catalogue, asked = visitors_catalogue(), address.read()
    titles = catalogue.table()["title"].to_dict()
    if not titles:
        raise NotAllowedError("The corpus that this link is for is no longer here.")
    name, remarks = address.first(asked, "corpus") or next(iter(titles)), []
    is_missing = name not in titles
    if is_missing:
        remarks.append(f"There is no corpus named “{name}” for you here, so this is another one.")
        name = next(iter(titles))
    if not catalogue.access.is_owner and asked.keys() & set(address.FILTER):
        remarks.append("This address is of a part of the corpus, which only the owner can choose. You see the whole.")
    if remarks:
        asked = {}
    asked["corpus"] = [name]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False, width="stretch")
        controls = st.container(horizontal=True, width="content")
        with controls:
            _corpus_picker(titles, name)
    keep_address(asked)
    with st.container(gap="xsmall"):  # one element, whatever it holds, so that the page below keeps its place
        if remarks:
            text.notice(" ".join(remarks), problem=is_missing)
        results = Results(open_corpus(name), catalogue.access)
        if catalogue.access.is_owner:
            with controls:
                _filter_controls(results, asked)
            results = _narrowed(results, asked)
            chosen_column = {name: asked[name] for name in ("column",) if name in asked}
            keep_address(address.parameters_of(results.view) | chosen_column)
        if results.view.invented:
            text.caption(
                "An invented example: its places, hosts and texts are generated, and say nothing about any real city."
            )
    downloads.set_results(results)
    return results


def _corpus_picker(titles: dict[str, str], name: str) -> None:
    st.session_state["corpus picker"] = name
    st.selectbox(
        "Corpus",
        list(titles),
        format_func=titles.__getitem__,
        key="corpus picker",
        on_change=lambda: address.switch_corpus(st.session_state["corpus picker"]),
        label_visibility="collapsed",
        width=280,
    )


def _narrowed(whole: Results, asked: Parameters) -> Results:
    """Apply the filter and show its banner. One that cannot be applied stops the page, lest the whole pass for it."""
    try:
        narrowing = address.narrowing_of(asked, whole.get(name_lists.named_areas))
        if not narrowing:
            return whole
        results = replace(whole, view=replace(whole.view, narrowing=narrowing))
        scope = wait_for("Narrowing the corpus", results, documents.summary).scope
    except (InputError, UnsuitableCorpusError) as error:
        _banner(f"The filter cannot be applied. {error}", problem=True)
        st.stop()
    _banner(scope)
    return results


def _banner(message: str, *, problem: bool = False) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="banner"):
        text.notice(message, problem=problem)
        st.button(
            "Show the whole corpus", type="tertiary", on_click=address.select, kwargs=dict.fromkeys(address.FILTER)
        )


def _filter_controls(whole: Results, asked: Parameters) -> None:
    """Each control shows what the address holds, and a change to it only rewrites the address."""
    choices, areas = whole.get(documents.narrowing_choices), sorted(whole.get(name_lists.named_areas))
    column = address.first(asked, "column")
    with st.popover("Narrow", icon=":material/filter_alt:"):
        _choice("By a column", "column", list(choices.values), asked)
        if column:
            values = asked.get("values", [])
            options = list(dict.fromkeys([*choices.values.get(column, []), *values]))
            st.multiselect("With the value", options, **_bound("values", values))
        _choice("By an area", "area", areas, asked, "The polygons of the corpus's name lists.")
        _choice("By an author", "author", choices.authors, asked, "Most prolific first.")
        if whole.get(documents.summary).period:
            with st.container(horizontal=True):
                _date("From", "since", asked)
                _date("To", "until", asked)


def _choice(label: str, parameter: str, options: list[str], asked: Parameters, explanation: str | None = None) -> None:
    chosen = address.first(asked, parameter)
    if chosen is not None and chosen not in options:
        options = [*options, chosen]
    st.selectbox(label, options, None, disabled=not options, help=explanation, **_bound(parameter, chosen))


def _date(label: str, parameter: str, asked: Parameters) -> None:
    chosen = None
    with suppress(InputError):  # which the banner reports
        chosen = address.day(asked, parameter)
    st.date_input(label, None, address.EARLIEST, address.LATEST, format="YYYY-MM-DD", **_bound(parameter, chosen))


def _bound(parameter: str, value: object) -> dict[str, Any]:
    """The keywords for a widget that shows this value of a parameter, and writes its changes to the address."""
    # In a closed popover a widget ignores a new value, and later sends its old one back as if it had been chosen
    # again. So when something else has changed the address, a widget with a new key takes its place.
    keys: dict[str, str] = st.session_state.setdefault("filter widgets", {})
    if parameter not in keys or st.session_state.get(keys[parameter]) != value:
        keys[parameter] = f"filter {parameter} {uuid.uuid4().hex}"
    key = keys[parameter]
    st.session_state[key] = value

    def change() -> None:
        chosen = st.session_state[key]
        if not isinstance(chosen, list):
            chosen = [] if chosen is None else [str(chosen)]
        dependent: dict[str, list[str]] = {"values": []} if parameter == "column" else {}
        address.select(**dependent | {parameter: chosen})

    return {"key": key, "on_change": change}
