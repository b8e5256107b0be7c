from functools import partial

from geotext.ui.places import area_picker, numbers, portrait, side_by_side, themes
from geotext.ui.widgets import header, layout

results = header.show("How do people describe each area?")
query = area_picker.show(results)
tabs = {"Portrait": portrait, "Side by side": side_by_side, "Themes": themes, "Your numbers": numbers}
layout.tabs(results, {title: partial(tab.show, query=query) for title, tab in tabs.items()})
