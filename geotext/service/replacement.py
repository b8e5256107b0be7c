"""What a corpus takes over from the stored one whose name it is given."""

from collections.abc import Callable
from dataclasses import replace

import geopandas as gpd

from geotext.corpus import context, reading
from geotext.corpus.model import Corpus
from geotext.corpus.options import ReadOptions
from geotext.errors import AmbiguousInputError, BoundaryError
from geotext.service import links
from geotext.service.access import Role
from geotext.service.catalogue import Catalogue
from geotext.workspace import corpora


def read_replacement(
    catalogue: Catalogue, name: str, options: ReadOptions, read: Callable[[ReadOptions], Corpus], *, fresh: bool = False
) -> tuple[Corpus, list[str]]:
    """Read a corpus with the stored one's boundary, name lists and context, unless it has others or is `fresh`.

    Also returns sentences that say what was kept and what was not.
    """
    catalogue.access.require(Role.OWNER, "load files")
    old = corpora.load_geography(catalogue.workspace, catalogue.entry(name))
    boundary, lists = old.boundary, old.lists
    said = [f"The stored copy of {part} is damaged, so it cannot be kept." for part in old.damaged]
    if boundary is not None and options.boundary is None and not fresh:
        try:
            corpus = read(replace(options, boundary=gpd.GeoDataFrame(geometry=[boundary], crs=4326)))
        except BoundaryError:
            raise _elsewhere(f"lies within the boundary of {name!r}", "--boundary") from None
        said.append("The boundary is kept.")
    else:
        corpus = read(options)
        if boundary is not None:
            said.append("The old boundary is dropped.")
    if lists and not options.references and not fresh:
        if any(reading.clip_to_corpus(corpus, names).empty for names in lists.values()):
            raise _elsewhere(f"is near the places in the name lists of {name!r}", "--reference")
        corpus = replace(corpus, references=lists)
        said.append(f"The name lists are kept: {', '.join(lists)}.")
        if options.boundary is not None:
            said.append("They were cut to the old texts, so give them again if the new boundary is wider.")
    elif dropped := [title for title in lists if title not in corpus.references]:
        said.append(f"These name lists are dropped: {', '.join(dropped)}.")
    if not options.context and not fresh:
        near = {title: context.around(own, *reading.trusted_positions(corpus)) for title, own in old.context.items()}
        corpus = replace(corpus, context={title: layer for title, layer in near.items() if len(layer)})
        if corpus.context:
            said.append(f"The context layers are kept: {', '.join(corpus.context)}.")
    if dropped := [title for title in old.context if title not in corpus.context]:
        said.append(f"These context layers are dropped: {', '.join(dropped)}.")
    return corpus, said


def _elsewhere(problem: str, flag: str) -> AmbiguousInputError:
    return AmbiguousInputError(
        f"None of the new texts {problem}. Are they of another place?",
        flags=f"Add --fresh to drop its boundary and name lists, or give another with {flag}.",
        option="fresh",
    )


def describe_links(catalogue: Catalogue, name: str) -> str:
    """Return a sentence on who would see a new corpus of this name through an old link, if anybody would."""
    holders = [f"{link.name or 'unnamed'} ({link.role})" for link in links.to_corpus(catalogue, name)]
    return f"The links to {name} will show the new texts, to: {', '.join(holders)}." if holders else ""
