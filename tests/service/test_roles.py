from dataclasses import replace

import pytest

from geotext import Narrowing
from geotext.corpus.options import ReadOptions
from geotext.errors import NotAllowedError
from geotext.service import annotations, documents, evaluation, names, proposals, review, terms
from geotext.service.access import Access, Role
from geotext.service.review import Decision

NAME = "example-saltmere"
ACTIONS = {
    Role.REVIEWER: [
        lambda library, study: terms.sentences(study, terms.look_up(study, "Fenwick")),
        lambda library, study: documents.positions(study, terms.look_up(study, "Fenwick").documents),
        lambda library, study: review.decide(study, "someone", [Decision("accept", "Fenwick")]),
    ],
    Role.OWNER: [
        lambda library, study: documents.export(study),
        lambda library, study: documents.authors(study),
        lambda library, study: review.decide(study, "someone", [Decision("retrain")]),
        lambda library, study: review.decide(study, "someone", [Decision("accept", "Fenwick", final=True)]),
        lambda library, study: evaluation.experiment({NAME: study}, splits=1, trees=20 + study.access.role),
        lambda library, study: annotations.export(library, NAME),
        lambda library, study: library.store("copy", study.corpus),
        lambda library, study: library.remove("copy"),
        lambda library, study: library.open("example-tarnholm"),
        lambda library, study: library.open(NAME, Narrowing(author="1")),
        lambda library, study: library.open_source(NAME, ReadOptions()),
    ],
}


@pytest.mark.parametrize("role", Role)
def test_each_action_checks_the_role(library, study, role):
    proposals.ranking(study)
    library = replace(library, access=Access(role, NAME))
    opened = library.open(NAME)
    assert opened.corpus is study.corpus
    assert len(names.table(opened, shape=None)) > 10
    assert bool(len(documents.backdrop(opened).points)) == (role >= Role.REVIEWER)
    assert len(library.catalogue()) == (2 if role is Role.OWNER else 1)
    for needed, actions in ACTIONS.items():
        for action in actions:
            if role >= needed:
                action(library, opened)
            else:
                with pytest.raises(NotAllowedError):
                    action(library, opened)
