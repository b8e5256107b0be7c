"""A list to choose from whose choice is the address's, so that a click on a map or a table can change it too."""

from collections.abc import Sequence

import streamlit as st

from geotext.ui import address


def from_address(
    label: str,
    options: Sequence[str],
    parameter: str,
    *,
    default: str | None = None,
    clears: Sequence[str] = (),
    width: int = 260,
    explanation: str | None = None,
) -> str:
    """Show the list, and return the option that the address has, or else the `default` or the first.

    A new choice `clears` the parameters that depend on it.
    """
    chosen, key = st.query_params.get(parameter), f"choice of {parameter}"
    st.session_state[key] = chosen = chosen if chosen in options else default or options[0]
    st.selectbox(
        label,
        options,
        key=key,
        on_change=lambda: address.select(**dict.fromkeys(clears) | {parameter: st.session_state[key]}),
        help=explanation,
        width=width,
    )
    return str(chosen)
