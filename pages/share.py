from geotext.ui.share import links, report
from geotext.ui.widgets import header, layout

results = header.show("Share what you found")
layout.tabs(results, {"A report": report.show, "Links": links.show})
