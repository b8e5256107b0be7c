from geotext.ui import context, locating, signatures

study = context.header("Where is this text from?")
context.tabs(
    study,
    {
        "One text": locating.one_text,
        "Many texts": locating.many_texts,
        "Topics and directions": signatures.browse,
        "The paper's experiment": signatures.experiment,
    },
)
