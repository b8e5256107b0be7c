"""The errors that a user can cause. Their messages are shown as they are, so each says what to do next."""

from collections.abc import Mapping

CORRECTIONS = "Correct how it is read"  # the part of the Load page that has the controls which messages name


class GeotextError(Exception):
    """A mistake or a limit that the user can act on."""

    @property
    def on_page(self) -> str:
        """The message as the dashboard words it."""
        return str(self)


class InputError(GeotextError):
    """A file or a setting that cannot be used."""


class OptionError(InputError):
    """A file that an option would let be read. The command's advice names `flags`, and a page's its own `controls`."""

    def __init__(self, problem: str, *, flags: str, controls: str) -> None:
        super().__init__(f"{problem} {flags}")
        self._on_page = f"{problem} {controls}".strip()

    @property
    def on_page(self) -> str:
        """The message as the dashboard words it."""
        return self._on_page


class AmbiguousInputError(OptionError):
    """A file that can be read in several ways. A page asks `question` and sets the read option `option`."""

    def __init__(self, question: str, *, flags: str, option: str, choices: Mapping[str, object] | None = None) -> None:
        super().__init__(question, flags=flags, controls="")
        self.question = question
        self.option = option
        self.choices = dict(choices or {})


class NameTakenError(InputError):
    """A new name that another already has. That one is shown as `term`, and a merge would name it by its `spelling`."""

    def __init__(self, message: str, *, term: str, spelling: str) -> None:
        super().__init__(f"{message} Merge the two, or choose another name.")
        self.term = term
        self.spelling = spelling


class BoundaryError(InputError):
    """A boundary that none of the documents lies within."""


class UnsuitableCorpusError(GeotextError):
    """The corpus lacks something that an analysis needs, such as positions or enough texts.

    The `need` is for anyone to read. Any `advice` is for someone who can change the corpus.
    """

    def __init__(self, need: str, advice: str = "") -> None:
        super().__init__(f"{need} {advice}".strip())
        self.need = need


class WorkspaceError(GeotextError):
    """The workspace cannot do what was asked, and is unchanged."""


class NotAllowedError(GeotextError):
    """The caller's role does not permit the action."""


class NotPreparedError(NotAllowedError):
    """A result does not exist yet, and the caller may not start the work."""

    def __init__(self) -> None:
        super().__init__("This has not been worked out yet. It will show here once the owner has opened this view.")


class ClusterError(GeotextError):
    """A Dask cluster cannot be reached, or cannot do the work."""
