"""Who is asking. Every action checks this itself, so that hiding a button is never the only guard."""

from dataclasses import dataclass
from enum import IntEnum

from geotext.errors import NotAllowedError


class Role(IntEnum):
    """A viewer reads results. A reviewer also sees texts and exact points, and decides. The owner does everything."""

    VIEWER = 1
    REVIEWER = 2
    OWNER = 3


@dataclass(frozen=True)
class Access:
    """Anyone but the owner is confined to one `corpus`."""

    role: Role
    corpus: str | None = None

    def require(self, role: Role, action: str) -> None:
        if self.role < role:
            raise NotAllowedError(f"A {self.role.name.lower()} may not {action}.")

    def sees(self, corpus: str) -> bool:
        return self.role is Role.OWNER or corpus == self.corpus


OWNER = Access(Role.OWNER)
