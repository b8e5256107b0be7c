"""The last step of an upload: storing it as a new corpus, in place of one, or as an addition to one."""

from collections.abc import Callable

import streamlit as st

from geotext.corpus.model import Corpus
from geotext.errors import AmbiguousInputError, InputError
from geotext.service import appending, links, replacement
from geotext.ui.widgets import header, text
from geotext.views import wording

# From a stored corpus's name, and whether to start afresh, to the result of `replacement.read_replacement`.
type ReadReplacement = Callable[[str, bool], tuple[Corpus, list[str]]]


def show(
    corpus: Corpus,
    stem: str,
    read_replacement: ReadReplacement,
    prepare_addition: Callable[[str], appending.PendingAddition],
    done: Callable[[str], None],
) -> None:
    """Show the choice of where the corpus goes, and the button that stores it. `done` is then given its name."""
    stored = header.visitors_catalogue().table().query("not invented").index
    target = None
    if len(stored):
        target = st.selectbox(
            "Add it to a stored corpus",
            stored,
            None,
            placeholder="No, load it as a corpus of its own",
            key=f"add {stem}",
        )
    if target is not None:
        _append(prepare_addition(target), done)
    else:
        name = st.text_input("Name this corpus", stem, key=f"name {stem}", persist_state="session").strip()
        _store(corpus, name, read_replacement, done)


def _append(pending: appending.PendingAddition, done: Callable[[str], None]) -> None:
    catalogue, name, addition = header.visitors_catalogue(), pending.entry.name, pending.addition
    text.notice(" ".join(addition.describe()))
    reasons = pending.new.set_aside["reason"].value_counts()
    set_aside = "; ".join(f"{count:,} {reason}" for reason, count in reasons.items())
    text.caption(f"Its decisions, lists, themes and links stay.{f' Rows set aside: {set_aside}.' if set_aside else ''}")
    if passed_on := replacement.describe_links(catalogue, name):
        text.caption(passed_on)
    if st.button(f"Add {wording.count(addition.added, 'text')}", type="primary", disabled=not pending.changes_anything):
        with st.spinner("Storing the corpus"):
            appending.commit(catalogue, pending)
        done(name)


def _store(corpus: Corpus, name: str, read_replacement: ReadReplacement, done: Callable[[str], None]) -> None:
    """Show the button that stores the corpus, after saying what it would take over from one that has the name."""
    catalogue, revoking = header.visitors_catalogue(), False
    taken = catalogue.check_name(name)
    replacing = taken and st.checkbox(
        "A corpus has this name already. Replace it, keeping its decisions", key=f"replace {name}"
    )
    if replacing:
        fresh = not st.checkbox("Keep its boundary and name lists, unless new ones are given", value=True)
        try:
            replacing_corpus, said = read_replacement(name, fresh)
        except AmbiguousInputError as error:
            raise InputError(f"{error.question} Untick the box above, or give new ones below.") from None
        if outside := len(corpus) - len(replacing_corpus):
            said = [*said, f"Set aside for being outside the boundary: {wording.count(outside, 'text')}."]
        corpus = replacing_corpus
        text.caption(" ".join(said))
        if passed_on := replacement.describe_links(catalogue, name):
            text.notice(passed_on)
            revoking = st.checkbox("Revoke these links instead")
    if st.button("Load and find its names", type="primary", disabled=taken and not replacing):
        if revoking:
            links.revoke_all(catalogue, name)
        with st.spinner("Storing the corpus"):
            catalogue.store(name, corpus, replacing=replacing)
        done(name)
