"""The dashboard: a folder for each page, and the widgets that they share. Nothing here computes a result."""
