"""The dashboard. Start it with `geotext`, or with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from geotext.ui.server import gate
from geotext.ui.shell import main

# As an App, every address goes through the gate and `main`. As a plain script, a link to a page would pass them by.
app = st.App(main, middleware=[Middleware(gate.Gate)], lifespan=gate.lifespan)
