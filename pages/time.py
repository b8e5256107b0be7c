from geotext.ui.time import experiment, words
from geotext.ui.widgets import header, layout

results = header.show("Is this word local always, in season, or once?")
layout.tabs(results, {"Words": words.show, "The paper's experiment": experiment.show})
