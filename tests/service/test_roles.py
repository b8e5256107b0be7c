from dataclasses import replace

import numpy as np
import pytest

from geotext import Narrowing
from geotext.corpus.options import ReadOptions
from geotext.errors import NotAllowedError
from geotext.review.decisions import Decision
from geotext.service import recording
from geotext.service.access import Access, Role
from geotext.service.analyses import decisions, documents, name_lists, names, terms
from geotext.service.results import Results

NAME = "example-saltmere"
ACTIONS = {
    Role.REVIEWER: [
        lambda catalogue, results: results.get(terms.sentences, "Fenwick"),
        lambda catalogue, results: results.get(documents.positions, np.arange(3)),
        lambda catalogue, results: results.get(decisions.history),
        lambda catalogue, results: recording.decide(results, "someone", [Decision("accept", "Fenwick")]),
    ],
    Role.OWNER: [
        lambda catalogue, results: results.get(documents.export),
        lambda catalogue, results: results.get(documents.narrowing_choices),
        lambda catalogue, results: results.get(lambda view: "an analysis that nobody has offered"),
        lambda catalogue, results: recording.decide(results, "someone", [Decision("retrain")]),
        lambda catalogue, results: recording.decide(results, "someone", [Decision("accept", "Fenwick", final=True)]),
        lambda catalogue, results: results.get(name_lists.experiment, splits=1, trees=20),
        lambda catalogue, results: recording.export_decisions(catalogue, NAME),
        lambda catalogue, results: catalogue.store("copy", results.view.dataset.corpus),
        lambda catalogue, results: catalogue.remove("copy"),
        lambda catalogue, results: catalogue.open("example-tarnholm"),
        lambda catalogue, results: catalogue.open(NAME, Narrowing(author="1")),
        lambda catalogue, results: catalogue.open_source(NAME, ReadOptions()),
    ],
}


@pytest.mark.parametrize("role", Role)
def test_each_action_checks_the_role(catalogue, owner, role):
    catalogue = replace(catalogue, access=Access(role, NAME))
    results = Results(catalogue.open(NAME), catalogue.access)
    assert results.view == owner.view
    assert len(results.get(names.table)) > 10
    assert bool(len(results.get(documents.backdrop).points)) == (role >= Role.REVIEWER)
    assert len(catalogue.table()) == (2 if role is Role.OWNER else 1)
    for needed, actions in ACTIONS.items():
        for action in actions:
            if role >= needed:
                action(catalogue, results)
            else:
                with pytest.raises(NotAllowedError):
                    action(catalogue, results)
