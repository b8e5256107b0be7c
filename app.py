"""The dashboard. Start it with `geotext`, or with `streamlit run app.py`."""

import streamlit as st

from geotext.ui.shell import main

# As an App, every address goes through `main`. As a plain script, a link straight to a page would pass it by.
app = st.App(main)
