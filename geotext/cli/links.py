"""The commands that keep the links."""

from argparse import Namespace

import pandas as pd

from geotext.cli import say, sources
from geotext.service import links
from geotext.service.access import Role


def add_link(arguments: Namespace) -> None:
    role = Role[arguments.role.upper()]
    secret = links.make(
        sources.library(arguments), arguments.name, role, name=arguments.to, excerpts=arguments.excerpts
    )
    opens = "every corpus" if role is Role.OWNER else arguments.name
    say(f"This lets its holder into {opens} as {arguments.role}. Put it after the shared server's address.")
    say(f"It cannot be shown again.\n{links.path(secret)}")


def list_links(arguments: Namespace) -> None:
    every = links.every(sources.library(arguments))
    say(pd.DataFrame(every).to_string(index=False) if every else "There are no links.")


def revoke_link(arguments: Namespace) -> None:
    links.revoke(sources.library(arguments), arguments.link)
    say(f"Revoked {arguments.link}.")
