import streamlit as st

from geotext.ui import loading, managing

st.title("Load a city's texts", anchor=False)
loading.show()
managing.show()
