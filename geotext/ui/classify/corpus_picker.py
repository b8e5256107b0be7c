"""Choosing the labelled corpora that the Classify page learns from."""

import streamlit as st

from geotext.classify import embeddings
from geotext.errors import UnsuitableCorpusError
from geotext.service.access import Role
from geotext.service.results import Results
from geotext.service.view import View
from geotext.ui.widgets import header, text


def pick_training(results: Results, *, prefer_another: bool = False) -> tuple[tuple[View, ...], bool]:
    """Return the corpora to learn from, and whether to use embeddings. An invented one is offered only to another."""
    results.access.require(Role.OWNER, "train a classifier")
    own, others = _alike(results.view)
    default = [*others, *own] if prefer_another and results.view.invented else [*own, *others]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        training = _pick(results, "Learn from", default[:1], key="from")
        use_embeddings = embeddings.installed() and st.toggle(
            "Use a language model",
            key="embeddings",
            bind="query-params",
            help="Better and slower, for English only. It downloads 90 MB once.",
        )
    return training, use_embeddings


def pick_cities(results: Results) -> tuple[View, ...]:
    """Return the corpora to train and test on, by default the view's own and two more."""
    results.access.require(Role.OWNER, "start the experiment")
    own, others = _alike(results.view)
    return _pick(results, "Cities", [*own, *others][:3], key="cities")


def _alike(view: View) -> tuple[list[str], list[str]]:
    """The view's own corpus if it has labels, and the other labelled ones that are as real or as invented."""
    labelled = header.visitors_catalogue().table().query("labelled")
    alike = labelled.index[labelled["invented"] == view.invented]
    return [name for name in alike if name == view.name], [name for name in alike if name != view.name]


def _pick(results: Results, label: str, default: list[str], *, key: str) -> tuple[View, ...]:
    chosen = st.multiselect(
        label,
        header.visitors_catalogue().table().query("labelled").index,
        default,
        key=key,
        bind="query-params",
        select_all=False,
        placeholder="Choose labelled corpora",
    )
    if not chosen:
        raise UnsuitableCorpusError(
            "Choose a corpus whose texts have labels. To add one, load it with its label column."
        )
    if results.view.narrowing:
        text.caption("These are taken whole: the filter does not apply to them.")
    return tuple(header.open_corpus(name).documents_only() for name in chosen)
