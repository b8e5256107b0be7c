from geotext.ui import context, terms

terms.show(context.header("Where is this word used?", dates=True))
