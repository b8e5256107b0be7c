from geotext.service.analyses import own_names
from geotext.ui.names import against_lists, bias, candidates, experiment, own_list
from geotext.ui.widgets import header, layout

results = header.show("Which neighbourhoods do people name?")
tabs = {
    "Names": candidates.show,
    "Your own names": own_list.show,
    "Against your lists": against_lists.show,
    "Who is left out": bias.show,
    "The paper's experiment": experiment.show,
}
if not results.offers(own_names.city_map):
    del tabs["Your own names"]
layout.tabs(results, tabs)
