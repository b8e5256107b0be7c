"""The one package that says what a visitor may see.

The owner gets every analysis whole. Anyone else gets only what is offered here, so a new analysis is hidden from
them until it is added. A viewer without excerpts gets no text, no author, no exact position, and nothing that rests
on fewer than five authors at five positions. The public dashboard and the report are such viewers.
"""

# Importing a subject's module offers its redacted forms.
from geotext.service.redaction import classify, comparisons, documents, locate, names, places, temporal, terms  # noqa: F401
from geotext.service.redaction.comparisons import ANOTHER_CORPUS
from geotext.service.redaction.offers import FOR_EVERYONE, FOR_REVIEWERS, WITH_EXCERPTS, is_offered, run
from geotext.service.redaction.registry import REDACTED

__all__ = ["ANOTHER_CORPUS", "FOR_EVERYONE", "FOR_REVIEWERS", "REDACTED", "WITH_EXCERPTS", "is_offered", "run"]
