"""Records the labels that the owner gives to a corpus's posts."""

from collections.abc import Sequence

from geotext.errors import InputError
from geotext.service.access import Role
from geotext.service.analyses import classify
from geotext.service.results import Results
from geotext.service.view import View
from geotext.workspace import label_store


def label_post(results: Results, training: Sequence[View], text: str, label: str | None) -> None:
    """Give a post one of the classes that some corpora teach, or with None take its label back."""
    results.access.require(Role.OWNER, "label posts")
    view = results.view
    if view.dataset.workspace is None:
        raise InputError("It takes a stored corpus to keep labels. Import the file first.")
    label_store.write(view.dataset.workspace, view.name, classify.task_of(view, training), text, label)
