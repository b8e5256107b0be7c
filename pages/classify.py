from geotext.service.analyses import documents
from geotext.ui.classify import corpus_map, experiment, mistakes, posts, teaching
from geotext.ui.widgets import header, layout

results = header.show("Which posts report incidents?")
tabs = {
    "On the map": corpus_map.show,
    "One post": posts.one_post,
    "Many posts": posts.many_posts,
    "Teach it": teaching.show,
    "Mistakes": mistakes.show,
    "The paper's experiment": experiment.show,
}
if not results.get(documents.has, "latitude"):
    del tabs["On the map"]
layout.tabs(results, tabs)
