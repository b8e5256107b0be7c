"""The experiment of Schulz et al., kept in the workspace as it goes."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from geotext.classify import wordnet
from geotext.classify.experiment import evaluate_transfer, split_into_cities
from geotext.classify.knowledge import KnowledgeSource
from geotext.classify.labelled import LabelledTexts
from geotext.result_tables import Tables
from geotext.service import classifying
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.workspace import result_store
from geotext.workspace.database import Workspace

_LATEST = "latest transfer"


@dataclass(frozen=True)
class WorkspaceUnits:
    """A `UnitStore` in a workspace."""

    workspace: Workspace

    def read(self, fingerprint: str, key: object, /) -> Tables | None:
        return result_store.read(self.workspace, fingerprint, key)

    def write(self, fingerprint: str, key: object, tables: Tables, /) -> None:
        result_store.write(self.workspace, fingerprint, key, tables)


def cities_of(studies: Mapping[str, Study]) -> dict[str, LabelledTexts]:
    for study in studies.values():
        study.require(Role.OWNER, "start the experiment")
    if len(studies) > 1:
        return {title: classifying.labelled(study) for title, study in studies.items()}
    return split_into_cities(studies)


def experiment(
    studies: Mapping[str, Study],
    *,
    knowledge: KnowledgeSource | None = None,
    workspace: Workspace | None = None,
    quick: bool = False,
    embedded: bool = False,
) -> Tables:
    """WordNet is the usual source."""
    workspace = workspace or next((study.workspace for study in studies.values() if study.workspace), None)
    store = WorkspaceUnits(workspace) if workspace else None
    source = knowledge or wordnet.find()
    return evaluate_transfer(cities_of(studies), knowledge=source, quick=quick, embeddings=embedded, store=store)


def publish(study: Study, result: Tables) -> None:
    """Makes this the summary that `latest` gives. It names no other corpus."""
    study.publish(_LATEST, {"summary": result["summary"]})


def latest(study: Study) -> pd.DataFrame:
    return study.published(_LATEST)["summary"]
