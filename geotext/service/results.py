"""The one way in which a page or the report gets a result: for one view, as one visitor may see it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Concatenate

from geotext.service import redaction
from geotext.service.access import OWNER, Access, Role
from geotext.service.view import View


@dataclass(frozen=True)
class Results:
    """A view, and who is looking at it."""

    view: View
    access: Access = OWNER

    def get[**Arguments, Value](
        self,
        analysis: Callable[Concatenate[View, Arguments], Value],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Value:
        """Return the result of a function of `service.analyses`, redacted for the visitor, or raise NotAllowedError."""
        result: Value = redaction.run(self.access, analysis, self.view, *args, **kwargs)
        return result

    def offers(self, analysis: Callable[..., Any]) -> bool:
        """Return whether the visitor can get this analysis in any form."""
        return redaction.is_offered(self.access, analysis)

    def for_the_public(self) -> Results:
        """Return the same view as a viewer without excerpts sees it. Whatever is to be passed on is made from that."""
        return replace(self, access=Access(Role.VIEWER, self.view.name))

    def refreshed(self) -> Results:
        """Return the results under every decision that has been made by now."""
        return replace(self, view=self.view.refreshed())
