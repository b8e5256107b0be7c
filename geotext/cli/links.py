"""The commands that keep the links."""

from argparse import Namespace

import pandas as pd

from geotext.cli import say, sources
from geotext.service import links
from geotext.service.access import Role


def add_link(arguments: Namespace) -> None:
    """Make a link, and print its path."""
    role = Role[arguments.role.upper()]
    secret = links.create(
        sources.catalogue(arguments), arguments.name, role, name=arguments.to, excerpts=arguments.excerpts
    )
    opens = "every corpus" if role is Role.OWNER else arguments.name
    say(f"This lets its holder into {opens} as {arguments.role}. Put it after the shared server's address.")
    say(f"It cannot be shown again.\n{links.path(secret)}")


def list_links(arguments: Namespace) -> None:
    """Print the links."""
    every = links.list_all(sources.catalogue(arguments))
    say(pd.DataFrame(every).to_string(index=False) if every else "There are no links.")


def revoke_link(arguments: Namespace) -> None:
    """End one link."""
    links.revoke(sources.catalogue(arguments), arguments.link)
    say(f"Revoked {arguments.link}.")
