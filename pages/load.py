import streamlit as st

from geotext.ui import gate, identity, loading, managing

st.title("Load a city's texts", anchor=False)
identity.keep_in_address(gate.visitor())
loading.show()
managing.show()
