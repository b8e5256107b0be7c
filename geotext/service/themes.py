"""What the owner stores for the Places page: themes, and the columns that visitors may use."""

from collections.abc import Sequence

from geotext.errors import InputError
from geotext.places.themes import Theme
from geotext.service.access import Role
from geotext.service.results import Results
from geotext.workspace import theme_store
from geotext.workspace.database import Workspace


def save(results: Results, theme: Theme) -> None:
    """Store a theme with the corpus, in place of any of that name."""
    theme_store.save_theme(_workspace(results, "store themes"), results.view.name, theme.name, theme.words)


def remove(results: Results, name: str) -> None:
    """Delete a stored theme."""
    if not theme_store.remove_theme(_workspace(results, "remove themes"), results.view.name, name):
        raise InputError(f"The corpus has no theme named {name!r}.")


def share_columns(results: Results, columns: Sequence[str]) -> None:
    """Let visitors and the report use these columns of the documents, and no others."""
    workspace, corpus = _workspace(results, "share columns"), results.view.dataset.corpus
    for column in columns:
        corpus.column(column)
        if column in corpus.author_columns:
            raise InputError("The column of authors cannot be shared.")
    theme_store.share_columns(workspace, results.view.name, columns)


def _workspace(results: Results, action: str) -> Workspace:
    results.access.require(Role.OWNER, action)
    if results.view.dataset.workspace is None:
        raise InputError(f"It takes a stored corpus to {action}. Import the file first.")
    return results.view.dataset.workspace
