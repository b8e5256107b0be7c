"""The commands that learn from a corpus to locate or classify texts."""

from argparse import Namespace

from geotext.cli import say, sources
from geotext.service import api, classifying, locating, signatures


def locate(arguments: Namespace) -> None:
    study = sources.subject(arguments)
    table = locating.locate(study, sources.texts(arguments), arguments.method)
    if arguments.method == "default":
        say(f"{(~table['telling']).sum():,} of {len(table):,} texts say little or nothing about place.")
    elif note := signatures.tagger_note(study):
        say(note)
    sources.write(table, arguments.out, "positions")


def topics(arguments: Namespace) -> None:
    study = sources.subject(arguments)
    table = api.geo_indicativeness(study, kind=arguments.kind)
    say(f"{table['geo_indicative'].sum():,} are geo-indicative. {signatures.tagger_note(study)}".strip())
    sources.write(table, arguments.out, arguments.kind)


def classify(arguments: Namespace) -> None:
    teachers = [sources.subject(arguments), *(sources.open_study(arguments, source) for source in arguments.also)]
    table = classifying.classify(
        teachers, sources.texts(arguments), embedded=arguments.embeddings, adapt=not arguments.no_adapt
    )
    say(", ".join(f"{count:,} {label}" for label, count in table["label"].value_counts().items()) + ".")
    sources.write(table, arguments.out, "classes")
