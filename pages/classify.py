from geotext.ui import classifying, context, transfer

study = context.header("Which posts report incidents?")
context.tabs(
    study,
    {
        "On the map": classifying.on_the_map,
        "One post": classifying.one_post,
        "Many posts": classifying.many_posts,
        "Mistakes": transfer.mistakes,
        "The paper's experiment": transfer.experiment,
    },
)
