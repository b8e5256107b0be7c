from geotext.ui.classify import corpus_map, experiment, mistakes, posts
from geotext.ui.widgets import header, layout

results = header.show("Which posts report incidents?")
layout.tabs(
    results,
    {
        "On the map": corpus_map.show,
        "One post": posts.one_post,
        "Many posts": posts.many_posts,
        "Mistakes": mistakes.show,
        "The paper's experiment": experiment.show,
    },
)
