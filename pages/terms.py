from geotext.ui.terms import page
from geotext.ui.widgets import header

page.show(header.show("Where is this word used?"))
