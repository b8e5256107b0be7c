"""Links: each lets its holder into one corpus, in one role."""

import secrets
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from geotext.errors import InputError
from geotext.service.access import Access, Role
from geotext.workspace import sharing
from geotext.workspace.database import Workspace
from geotext.workspace.sharing import Link

if TYPE_CHECKING:  # the server's gate imports this module, and should not wait for the analyses
    from geotext.service.library import Library

JOIN = "join"


def path(secret: str) -> str:
    """To follow the server's address. A browser sends nothing after the #, so no log or preview robot sees it."""
    return f"/{JOIN}#{secret}"


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def make(library: "Library", corpus: str, role: Role, *, name: str = "", excerpts: bool = False) -> str:
    """Gives the secret, which cannot be had again."""
    library.access.require(Role.OWNER, "make links")
    name = name.strip()
    if corpus not in library.catalogue().index:
        raise InputError(f"There is no stored corpus named {corpus!r}.")
    if len(name) > 100 or not name.replace("\u200c", "").isprintable():
        raise InputError("A link's name has at most 100 printable characters.")
    if role is Role.REVIEWER and not name:
        raise InputError("A reviewer's link needs the reviewer's name, under which their decisions are recorded.")
    secret, made = new_secret(), datetime.now(UTC).isoformat(timespec="seconds")
    link = Link(f"k{secrets.token_hex(4)}", corpus, role.name.lower(), excerpts or role > Role.VIEWER, name, made)
    sharing.add_link(library.workspace, link, secret)
    return secret


def every(library: "Library") -> list[Link]:
    library.access.require(Role.OWNER, "see the links")
    return sharing.links(library.workspace)


def by_secret(workspace: Workspace, secret: str) -> Link | None:
    return next(iter(sharing.links(workspace, secret=secret)), None)


def to_corpus(library: "Library", corpus: str) -> list[Link]:
    """The viewers' and reviewers' links to one corpus. An owner's link is to all of them."""
    return [link for link in every(library) if link.corpus == corpus and link.role != "owner"]


def revoke_all(library: "Library", corpus: str) -> None:
    library.access.require(Role.OWNER, "revoke links")
    sharing.remove_links_to(library.workspace, corpus)


def revoke(library: "Library", link_id: str) -> None:
    library.access.require(Role.OWNER, "revoke links")
    if not sharing.remove_link(library.workspace, link_id):
        raise InputError(f"There is no link {link_id!r}.")


def access_of(workspace: Workspace, link: Link) -> Access:
    return Access(
        Role[link.role.upper()],
        link.corpus,
        link.excerpts,
        link.name,
        link.id,
        is_valid=lambda: bool(sharing.links(workspace, link_id=link.id)),
    )
