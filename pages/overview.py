from geotext.ui.overview import page
from geotext.ui.widgets import header

page.show(header.show("What people call their city"))
