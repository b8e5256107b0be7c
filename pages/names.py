from geotext.ui.names import against_lists, bias, candidates, experiment
from geotext.ui.widgets import header, layout

results = header.show("Which neighbourhoods do people name?")
layout.tabs(
    results,
    {
        "Names": candidates.show,
        "Against your lists": against_lists.show,
        "Who is left out": bias.show,
        "The paper's experiment": experiment.show,
    },
)
