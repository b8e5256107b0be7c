"""The commands that learn from a corpus to locate or classify texts."""

from argparse import Namespace

from geotext.cli import say, sources
from geotext.service.analyses import classify as class_results
from geotext.service.analyses import documents
from geotext.service.analyses import locate as location_results
from geotext.service.analyses import topics as topic_results
from geotext.views import wording


def locate(arguments: Namespace) -> None:
    """Write where each text is likely to be from."""
    view = sources.source_view(arguments)
    table = location_results.positions(view, sources.texts(arguments), arguments.method)
    if arguments.method == "default":
        say(f"{(~table['telling']).sum():,} of {len(table):,} texts say little or nothing about place.")
    elif note := topic_results.tagger_note(view):
        say(note)
    sources.write(arguments, view, table, "positions")


def topics(arguments: Namespace) -> None:
    """Write how geo-indicative each topic, region, direction or word is."""
    view = sources.source_view(arguments)
    table = documents.with_ids(view, topic_results.table(view, arguments.kind))
    say(f"{table['geo_indicative'].sum():,} are geo-indicative. {topic_results.tagger_note(view)}".strip())
    sources.write(arguments, view, table, arguments.kind)


def classify(arguments: Namespace) -> None:
    """Write each text's class."""
    training = [sources.source_view(arguments), *(sources.open_view(arguments, source) for source in arguments.also)]
    catalogue, texts = sources.catalogue(arguments), sources.texts(arguments)
    stored = catalogue.open(arguments.texts) if arguments.texts in catalogue.table().index else None
    table = class_results.classify(
        training[0], training, texts, embeddings=arguments.embeddings, adapt=not arguments.no_adapt, taught_on=stored
    )
    if warning := wording.unfamiliar(1 - table["familiar"].mean()):
        say(warning)
    say(", ".join(f"{count:,} {label}" for label, count in table["label"].value_counts().items()) + ".")
    sources.write(arguments, training[0], table, "classes")
