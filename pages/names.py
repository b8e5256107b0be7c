from geotext.ui import audit, candidates, context, experiment

study = context.header("Which neighbourhoods do people name?")
context.tabs(
    study,
    {
        "Names": candidates.show,
        "Against your lists": audit.mistakes,
        "Who is left out": audit.bias,
        "The paper's experiment": experiment.show,
    },
)
