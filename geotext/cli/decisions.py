"""The commands that export and import reviewers' decisions."""

from argparse import Namespace

from geotext.cli import say, sources
from geotext.corpus import writing
from geotext.service import recording


def export_decisions(arguments: Namespace) -> None:
    """Write a corpus's decisions to a file."""
    sources.refuse_overwriting(arguments, arguments.file)
    table = recording.export_decisions(sources.catalogue(arguments), arguments.name)
    sources.say_written(table, "decisions", arguments.file, writing.write(table, arguments.file))


def import_decisions(arguments: Namespace) -> None:
    """Add a file's decisions to a corpus."""
    imported = recording.import_decisions(
        sources.catalogue(arguments), arguments.name, arguments.file, day_first=arguments.day_first
    )
    say(f"Added {imported.added:,} decisions to {arguments.name}.")
    for remark in imported.remarks:
        say(remark)
