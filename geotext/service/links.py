"""Links: each lets its holder into one corpus, in one role."""

import secrets
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from geotext.errors import InputError
from geotext.service.access import Access, Role
from geotext.workspace import link_store
from geotext.workspace.database import Workspace
from geotext.workspace.link_store import Link

if TYPE_CHECKING:  # the server's gate imports this module, and should not wait for the analyses
    from geotext.service.catalogue import Catalogue

JOIN = "join"


def path(secret: str) -> str:
    """Return the link's path on the server. A browser sends nothing after the #, so no log or robot sees it."""
    return f"/{JOIN}#{secret}"


def new_secret() -> str:
    """Return 256 random bits, as text for an address."""
    return secrets.token_urlsafe(32)


def create(catalogue: Catalogue, corpus: str, role: Role, *, name: str = "", excerpts: bool = False) -> str:
    """Store a new link and return its secret, which cannot be had again."""
    catalogue.access.require(Role.OWNER, "make links")
    name = name.strip()
    if corpus not in catalogue.table().index:
        raise InputError(f"There is no stored corpus named {corpus!r}.")
    if len(name) > 100 or not name.replace("\u200c", "").isprintable():
        raise InputError("A link's name has at most 100 printable characters.")
    if role is Role.REVIEWER and not name:
        raise InputError("A reviewer's link needs the reviewer's name, under which their decisions are recorded.")
    secret, made = new_secret(), datetime.now(UTC).isoformat(timespec="seconds")
    link = Link(f"k{secrets.token_hex(4)}", corpus, role.name.lower(), excerpts or role > Role.VIEWER, name, made)
    link_store.add_link(catalogue.workspace, link, secret)
    return secret


def list_all(catalogue: Catalogue) -> list[Link]:
    """Return the links to every corpus, oldest first."""
    catalogue.access.require(Role.OWNER, "see the links")
    return link_store.links(catalogue.workspace)


def by_secret(workspace: Workspace, secret: str) -> Link | None:
    """Return the link that has this secret, if any."""
    return next(iter(link_store.links(workspace, secret=secret)), None)


def to_corpus(catalogue: Catalogue, corpus: str) -> list[Link]:
    """Return the viewers' and reviewers' links to one corpus. An owner's link is to all of them."""
    return [link for link in list_all(catalogue) if link.corpus == corpus and link.role != "owner"]


def revoke_all(catalogue: Catalogue, corpus: str) -> None:
    """End the viewers' and reviewers' links to one corpus."""
    catalogue.access.require(Role.OWNER, "revoke links")
    link_store.remove_links_to(catalogue.workspace, corpus)


def revoke(catalogue: Catalogue, link_id: str) -> None:
    """End one link."""
    catalogue.access.require(Role.OWNER, "revoke links")
    if not link_store.remove_link(catalogue.workspace, link_id):
        raise InputError(f"There is no link {link_id!r}.")


def access_of(workspace: Workspace, link: Link) -> Access:
    """Return the rights of a link's holder."""
    return Access(
        Role[link.role.upper()],
        link.corpus,
        link.excerpts,
        link.name,
        link.id,
        is_valid=lambda: bool(link_store.links(workspace, link_id=link.id)),
    )
