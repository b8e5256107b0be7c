from geotext.ui import comparing, context

study = context.header("Where do the names differ?")
context.tabs(study, {"From the official lines": comparing.official, "From the past": comparing.past})
