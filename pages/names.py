from geotext.service.analyses import names, own_names
from geotext.ui.names import against_lists, bias, candidates, experiment, own_list, own_points
from geotext.ui.widgets import header, layout

results = header.show("Which neighbourhoods do people name?")
tabs = {
    "Names": candidates.show,
    "Your own names": own_list.show,
    "Name your points": own_points.show,
    "Against your lists": against_lists.show,
    "Who is left out": bias.show,
    "The paper's experiment": experiment.show,
}
if not results.offers(own_names.city_map):
    del tabs["Your own names"]
if not results.offers(names.labels):
    del tabs["Name your points"]
layout.tabs(results, tabs)
