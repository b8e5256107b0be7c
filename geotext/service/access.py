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
    """Anyone but the owner is confined to one `corpus`. A reviewer is the `link` that they came by, and decides
    under its `name`.

    `excerpts` lets a viewer see texts and exact points. `is_valid` says whether the link has not been revoked since.
    """

    role: Role
    corpus: str | None = None
    excerpts: bool = False
    name: str = ""
    link: str = ""
    is_valid: Callable[[], bool] = field(default=lambda: True, compare=False, repr=False)

    @property
    def detail(self) -> bool:
        """Without it, no text, no exact position, and nothing that rests on fewer than five authors."""
        return self.excerpts or self.role >= Role.REVIEWER

    @property
    def is_owner(self) -> bool:
        return self.role is Role.OWNER

    def require(self, role: Role, action: str) -> None:
        if not self.is_valid():
            raise NotAllowedError(REVOKED)
        if self.role < role:
            raise NotAllowedError(f"A {self.role.name.lower()} may not {action}.")

    def require_detail(self, action: str) -> None:
        self.require(Role.VIEWER if self.excerpts else Role.REVIEWER, action)

    def may_open(self, corpus: str) -> bool:
        return self.is_owner or corpus == self.corpus


OWNER = Access(Role.OWNER)
