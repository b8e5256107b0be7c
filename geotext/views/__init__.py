"""Maps, figures and sentences, free of Streamlit so that any front end can show them."""
