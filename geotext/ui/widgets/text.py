"""Shows users' text as text. Most Streamlit elements read Markdown, so all that may hold such text comes here."""

from collections.abc import Iterable
from html import escape

import pandas as pd
import streamlit as st

from geotext.views import wording


def _block(css_class: str, markup: str, role: str = "paragraph") -> None:
    st.html(f'<div class="{css_class}" role="{role}" dir="auto">{markup}</div>')


def lead(text: str, *, subject: str = "", colour: str = "") -> None:
    """Show a page's answer. The subject, if any, comes first in bold."""
    dot = f'<span class="dot" style="background: {colour}"></span>' if colour else ""
    named = f"<b><bdi>{escape(subject)}</bdi></b> " if subject else ""
    _block("lead", dot + named + escape(text))


def heading(text: str) -> None:
    """Show a heading."""
    _block("heading", escape(text), "heading")


def caption(text: str) -> None:
    """Show a remark in small, grey type."""
    _block("quiet", escape(text))


def notice(text: str, *, problem: bool = False) -> None:
    """Show a message in a box, which is red for a `problem`."""
    _block("notice problem" if problem else "notice", escape(text), "alert" if problem else "status")


def sentences(table: pd.DataFrame, colour: str) -> None:
    """Show sentences, given as `before`, `match` and `after`, with the match highlighted."""
    rows = (
        f'<p class="sentence" dir="auto">{escape(before)}<mark style="background: '
        f'{colour}33">{escape(match)}</mark>{escape(after)}</p>'
        for before, match, after in table[["before", "match", "after"]].itertuples(index=False)
    )
    _block("sentences", "".join(rows), "list")


def shares(rows: Iterable[tuple[str, float, str]]) -> None:
    """Show bars, each with a label, a share and a remark."""
    bars = (
        f'<div class="share" style="background: linear-gradient(90deg, #1f6f8b40 {share:.0%}, '
        f'#8881 {share:.0%})"><bdi>{escape(label)}</bdi>'
        f'<span><b>{wording.percent(share)}</b> <span class="quiet">{escape(remark)}</span></span></div>'
        for label, share, remark in rows
    )
    _block("shares", "".join(bars), "list")


def facts(rows: Iterable[tuple[str, str]]) -> None:
    """Show short texts, each under a title."""
    listed = (f'<dt>{escape(title)}</dt><dd dir="auto">{escape(fact)}</dd>' for title, fact in rows)
    _block("facts", f"<dl>{''.join(listed)}</dl>", "group")


def quotes(rows: Iterable[tuple[str, str]]) -> None:
    """Show texts, each with a remark."""
    quoted = (
        f'<div class="sentence"><div dir="auto">{escape(quote)}</div><div class="quiet">{escape(remark)}</div></div>'
        for quote, remark in rows
    )
    _block("sentences", "".join(quoted), "list")


def marked(pieces: Iterable[tuple[str, str]]) -> None:
    """Show a text in pieces, some of which have a tag."""
    parts = (f"<mark>{escape(piece)}<small>{tag}</small></mark>" if tag else escape(piece) for piece, tag in pieces)
    _block("marked", "".join(parts))


def copyable(text: str) -> None:
    """Show a text of which one click selects all."""
    _block("copyable", escape(text))
