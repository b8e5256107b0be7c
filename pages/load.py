import streamlit as st

from geotext.ui import address
from geotext.ui.load import stored_corpora, upload
from geotext.ui.widgets import header

st.title("Load a city's texts", anchor=False)
header.keep_address(address.read())
upload.show()
stored_corpora.show()
