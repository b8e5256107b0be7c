from geotext.ui.locate import experiment, many_texts, one_text, topics
from geotext.ui.widgets import header, layout

results = header.show("Where is this text from?")
layout.tabs(
    results,
    {
        "One text": one_text.show,
        "Many texts": many_texts.show,
        "Topics and directions": topics.show,
        "The paper's experiment": experiment.show,
    },
)
