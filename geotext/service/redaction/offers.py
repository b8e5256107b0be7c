"""Which analyses each visitor is offered, and in which form."""

from collections.abc import Iterable
from typing import Any

from geotext.errors import NotAllowedError
from geotext.service import cache
from geotext.service.access import Access, Role
from geotext.service.analyses import (
    changes,
    classify,
    decisions,
    documents,
    locate,
    name_lists,
    names,
    places,
    provenance,
    review,
    temporal,
    terms,
    topics,
)
from geotext.service.redaction.registry import REDACTED, Analysis
from geotext.service.view import View

# These say nothing of any one author or position.
FOR_EVERYONE: frozenset[Analysis] = frozenset(
    {
        classify.published_summary,
        provenance.record,
        classify.unfamiliar_share,
        documents.has,
        documents.projection,
        documents.prepare_tokens,
        locate.example_phrase,
        name_lists.polygon_lists,
        name_lists.require_lists,
        names.spot_radius_m,
        places.polygon_numbers,
        places.stored_themes,
        temporal.place_sources,
        temporal.scales,
        temporal.experiment,
        terms.bandwidth_choices_m,
        terms.prepare,
        topics.tagger_note,
    }
)
# These need excerpts, which every reviewer has and a viewer may be given.
WITH_EXCERPTS: frozenset[Analysis] = frozenset(
    {
        classify.surest_posts,
        documents.openings,
        documents.positions,
        locate.similar_texts,
        names.sentences,
        places.term_sentences,
        places.theme_sentences,
        temporal.timeline,
        temporal.uses_in_order,
        terms.sentences,
    }
)
FOR_REVIEWERS: frozenset[Analysis] = frozenset(
    {
        decisions.history,
        decisions.renamed_terms,
        names.paper_layer,
        review.card,
        review.corrected_footprint,
        review.disagreements,
        review.drawn_footprint,
        review.drawn_outlines,
        review.own_outline,
        review.waiting,
    }
)
# Visitors with excerpts get an analysis itself and not its redacted form, except for these, which rest on something
# that is not shared with them.
_ALWAYS_REDACTED: frozenset[Analysis] = frozenset({changes.against_published, places.column_choices})


def run(access: Access, analysis: Analysis, view: View, /, *args: Any, **kwargs: Any) -> Any:
    """Return the form of an analysis that a visitor may see. Only the owner starts optional work."""
    access.require(Role.VIEWER, "see results")
    if access.is_owner:
        return analysis(view, *args, **kwargs)
    arguments = [view, *args, *kwargs.values()]
    is_shared = all(map(access.may_open, _corpus_names(arguments))) and _uses_shared_columns(view, arguments)
    offered = _form_for(access, analysis) if is_shared else None
    if offered is None:
        raise NotAllowedError(f"A {access.role.name.lower()} may not see this.")
    with cache.without_optional_work():
        return offered(view, *args, **kwargs)


def is_offered(access: Access, analysis: Analysis) -> bool:
    """Return whether a visitor can get an analysis in any form."""
    return access.is_owner or _form_for(access, analysis) is not None


def _corpus_names(arguments: Iterable[object]) -> set[str]:
    """The names of the corpora whose views are among some arguments, at any depth."""
    found = set()
    for argument in arguments:
        if isinstance(argument, View):
            found.add(argument.name)
        elif isinstance(argument, tuple | list):
            found |= _corpus_names(argument)
    return found


def _uses_shared_columns(view: View, arguments: Iterable[object]) -> bool:
    """Whether every column of the documents that some arguments name is one that the owner has shared."""
    named = set()
    for argument in arguments:
        if isinstance(argument, places.AreaQuery):
            named |= {argument.column, argument.hold} - {None}
        elif isinstance(argument, places.Measure) and not argument.of_polygons:
            named.add(argument.column)
    return not named or named <= set(places.shared_columns(view))


def _form_for(access: Access, analysis: Analysis) -> Analysis | None:
    can_see_texts = access.excerpts or access.role >= Role.REVIEWER
    if analysis in REDACTED:
        return analysis if can_see_texts and analysis not in _ALWAYS_REDACTED else REDACTED[analysis]
    if analysis in WITH_EXCERPTS:
        return analysis if can_see_texts else None
    if analysis in FOR_REVIEWERS:
        return analysis if access.role >= Role.REVIEWER else None
    return analysis if analysis in FOR_EVERYONE else None
