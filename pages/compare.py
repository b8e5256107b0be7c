from geotext.ui.compare import official_lines, past
from geotext.ui.widgets import header, layout

results = header.show("Where do the names differ?")
layout.tabs(results, {"From the official lines": official_lines.show, "From the past": past.show})
