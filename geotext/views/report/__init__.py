"""The standalone report: one HTML file that needs no network."""

FORMATS = (".html", ".htm")
