"""Who is asking. Every action checks this itself, so that hiding a button is never the only guard."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

from geotext.errors import NotAllowedError

REVOKED = "This link no longer works. Ask the person who sent it for a new one."


class Role(IntEnum):
    """A viewer reads results. A reviewer also sees texts and exact points, and decides. The owner does everything."""

    VIEWER = 1
    REVIEWER = 2
    OWNER = 3


@dataclass(frozen=True)
class Access:
    """One visitor's rights. What they may see of a result is for `service.redaction` alone to say.

    Anyone but the owner is confined to one `corpus`. A reviewer is identified by the `link` that they came by, and
    decides under its `name`. `excerpts` lets a viewer see texts and exact points. `is_valid` says whether the link
    is still unrevoked.
    """

    role: Role
    corpus: str | None = None
    excerpts: bool = False
    name: str = ""
    link: str = ""
    is_valid: Callable[[], bool] = field(default=lambda: True, compare=False, repr=False)

    @property
    def is_owner(self) -> bool:
        return self.role is Role.OWNER

    def require(self, role: Role, action: str) -> None:
        """Raise NotAllowedError unless the visitor has at least this role. `action` follows "may not"."""
        if not self.is_valid():
            raise NotAllowedError(REVOKED)
        if self.role < role:
            raise NotAllowedError(f"A {self.role.name.lower()} may not {action}.")

    def may_open(self, corpus: str) -> bool:
        """Return whether the corpus of this name is shared with the visitor."""
        return self.is_owner or corpus == self.corpus


OWNER = Access(Role.OWNER)
