"""The command that downloads WordNet."""

from argparse import Namespace

from geotext.classify import wordnet
from geotext.cli import say


def fetch_wordnet(arguments: Namespace) -> None:
    """Download WordNet."""
    wordnet.fetch()
    say("Fetched WordNet.")
