"""Streamlit widgets. They ask the service and show its answers, and compute nothing."""
