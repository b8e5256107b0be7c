from geotext.ui import context, temporal

study = context.header("Is this word local always, in season, or once?")
context.tabs(study, {"Words": temporal.words, "The paper's experiment": temporal.geotagging})
