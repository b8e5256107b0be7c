"""Shows users' text as text. Most Streamlit elements read Markdown, so whatever may hold such text comes through here."""

from collections.abc import Iterable
from html import escape

import pandas as pd
import streamlit as st

from geotext.views import wording

STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4.2rem 2.2rem 3rem; max-width: 1500px; }
@media (max-width: 640px) { [data-testid="stMainBlockContainer"] { padding: 4rem 0.9rem 2rem; } }
.lead { font-size: 1.1rem; line-height: 1.5; margin: 0; }
.heading { font: 600 1.7rem/1.2 "Source Serif", serif; margin: 0; overflow-wrap: anywhere; }
.quiet { opacity: 0.72; font-size: 0.92rem; margin: 0; }
.notice { padding: 0.7rem 1rem; border-radius: 8px; background: #1f6f8b1a; border-left: 4px solid #1f6f8b; overflow-wrap: anywhere; }
.notice.problem { background: #d55e001a; border-color: #d55e00; }
.dot { display: inline-block; width: 0.7em; height: 0.7em; border-radius: 50%; margin-right: 0.45em; }
.sentence { margin: 0; padding: 0.38rem 0; border-bottom: 1px solid #8882; line-height: 1.4; overflow-wrap: anywhere; }
.sentence mark { color: inherit; font-weight: 600; padding: 0 2px; border-radius: 3px; }
.share { display: flex; justify-content: space-between; gap: 1em; padding: 0.22rem 0.5rem; margin: 3px 0; border-radius: 4px; }
</style>"""


def _block(css_class: str, markup: str, role: str = "paragraph") -> None:
    st.html(f'<div class="{css_class}" role="{role}" dir="auto">{markup}</div>')


def lead(text: str, *, subject: str = "", colour: str = "") -> None:
    """A page's answer. The subject, if any, comes first in bold."""
    dot = f'<span class="dot" style="background: {colour}"></span>' if colour else ""
    named = f"<b><bdi>{escape(subject)}</bdi></b> " if subject else ""
    _block("lead", dot + named + escape(text))


def heading(text: str) -> None:
    _block("heading", escape(text), "heading")


def quiet(text: str) -> None:
    _block("quiet", escape(text))


def notice(text: str, *, problem: bool = False) -> None:
    _block("notice problem" if problem else "notice", escape(text), "alert" if problem else "status")


def sentences(table: pd.DataFrame, colour: str) -> None:
    rows = (
        f'<p class="sentence" dir="auto">{escape(before)}<mark style="background: {colour}33">{escape(match)}</mark>{escape(after)}</p>'
        for before, match, after in table[["before", "match", "after"]].itertuples(index=False)
    )
    _block("sentences", "".join(rows), "list")


def shares(rows: Iterable[tuple[str, float, str]]) -> None:
    """Bars, each with a label, a share and a remark."""
    bars = (
        f'<div class="share" style="background: linear-gradient(90deg, #1f6f8b40 {share:.0%}, #8881 {share:.0%})"><bdi>{escape(label)}</bdi>'
        f'<span><b>{wording.percent(share)}</b> <span class="quiet">{escape(remark)}</span></span></div>'
        for label, share, remark in rows
    )
    _block("shares", "".join(bars), "list")
