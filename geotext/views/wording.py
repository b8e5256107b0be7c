"""Figures in plain words."""

import re
from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from geotext.arrays import Floats
from geotext.corpus.model import Corpus
from geotext.names.comparison import official_areas, snapshots
from geotext.names.comparison.changes import Changes
from geotext.names.mapping.footprints import Footprint
from geotext.names.status import DISPUTED
from geotext.service.analyses.documents import Summary
from geotext.service.analyses.provenance import RunRecord
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN
from geotext.spatial.predictors import PREDICTORS
from geotext.terms.search import Term

_LOCAL, _LEANING = 0.4, 0.12
_ORDINALS = ("nearest", "2nd nearest", "3rd nearest")
PREDICTOR_NAMES = dict(
    zip(
        PREDICTORS,
        (
            "Count",
            "Standard distance",
            *(f"{average} distance to {ordinal}" for average in ("Mean", "Median") for ordinal in _ORDINALS),
            "Mean pair distance",
            "Median pair distance",
            *(f"Ripley's L, {km / 2:g} to {km / 2 + 0.5:g} km" for km in range(10)),
            "Kurtosis of L",
            "Skewness of L",
            "Hull area",
            "Hull density",
        ),
        strict=True,
    )
)


def distance(metres: float) -> str:
    """Return a distance to two figures, in metres or kilometres."""
    rounded = float(f"{metres:.2g}")
    return f"{rounded:g} m" if rounded < 1000 else f"{rounded / 1000:,g} km"


def count(number: int, noun: str) -> str:
    """Return a number with its noun, in the plural if need be."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def corpus_size(summary: Summary) -> str:
    """Return the numbers of texts and authors, as "120 texts by 80 authors"."""
    texts = count(summary.documents, "text")
    return f"{texts} by {count(summary.authors, 'author')}" if summary.authors else texts


def with_positions(corpus: Corpus) -> str:
    """Return a sentence on how many of a corpus's documents have a position."""
    placed = int(corpus.documents["latitude"].notna().sum())
    if not placed:
        return "None has a position, so there will be no maps."
    return (
        "It has a position."
        if len(corpus) == 1
        else f"{'All ' if placed == len(corpus) else ''}{placed:,} have a position."
    )


def day(time: date) -> str:
    """Return a date as "5 March 2024"."""
    return f"{time.day} {time:%B %Y}"


def date_span(times: pd.Series) -> str:
    """Return the first and last of some dates, as "5 March 2024 to 1 May 2024", or "" if there is none."""
    return " to ".join(dict.fromkeys(day(time) for time in (times.min(), times.max()) if pd.notna(time)))


def small_print(record: RunRecord) -> str:
    """Return the record of a run in a line or two, for under a figure. Its file's metadata has the whole."""
    (name, digest), *others = record.inputs
    source = name + (f" (SHA-256 {digest[:12]})" if digest else "") + (f" and {len(others):,} more" if others else "")
    dates = f", {' to '.join(record.dates)}" if record.dates else ""
    decisions = sum(record.decisions.values())
    review = f"{count(decisions, 'decision')} by reviewers" if decisions else "Not reviewed"
    return f"{count(record.documents, 'text')}{dates}, from {source}. {review}. Made with geotext {record.version}."


def percent(share: float) -> str:
    """Return a share as a whole percentage that does not round a few down to none."""
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def term_locality(term: Term, curve: pd.DataFrame | None, *, narrowed: bool = False) -> str:
    """Return a sentence on how local a term is, to follow the term itself."""
    circle = term.hot_spot
    if circle is None or curve is None:
        return why_unused(term, narrowed=narrowed)
    authors = int(circle["authors"])
    if authors < MIN_AUTHORS_SHOWN:
        return (
            f"is used in {count(len(term.documents), 'text')} by {count(authors, 'author')}: "
            "too few people to say where it belongs."
        )
    where = (
        f"{percent(circle['share'])} of its {authors:,} authors are within {distance(circle['radius_m'])} of one spot, "
        f"against {percent(circle['corpus_share'])} of all authors."
    )
    if circle["locality"] >= _LOCAL:
        return f"belongs to one area: {where}"
    if circle["locality"] >= _LEANING:
        return f"leans towards one area: {where}"
    if (curve["authors_l_m"] > curve["high_m"]).iloc[1:31].mean() > 0.6:
        return f"has no single home, but its {authors:,} authors bunch together more than chance would have them."
    return f"is not tied to a place: its {authors:,} authors are spread much like everyone else."


def why_unused(term: Term, *, narrowed: bool) -> str:
    """Return why a term has no documents, to follow the term itself."""
    if term.withheld:
        return "is not used by enough people to be shown."
    if narrowed:
        return "is not used in the texts that you have narrowed to. Show the whole corpus to search the rest."
    return "is not used in any text on the map."


def missing_name(key: str, *, narrowed: bool) -> str:
    """Return a sentence on a name that the address asks for, and that the page cannot show."""
    where = "the texts that you have narrowed to" if narrowed else "this corpus that can be shown"
    return f"The address asks for “{key}”, which is not a name in {where}."


def map_title(corpus: str) -> str:
    """Return the title of a corpus's map of names."""
    if re.fullmatch(r"[a-z]{3,}(-[a-z]{3,})*", corpus):  # a name as it is typed for a command
        corpus = corpus.replace("-", " ").title()
    return f"What people call their city: {corpus}" if corpus else "What people call their city"


def term_title(texts: Sequence[str]) -> str:
    """Return the title of a map of some terms."""
    return "Where people write " + ", ".join(f"“{text}”" for text in texts)


def name_summary(name: pd.Series, area_km2: float | None) -> str:
    """Return two sentences on how many use and claim a name, and how large it is."""
    where = "It has no footprint." if area_km2 is None else f"Its footprint covers {area_km2:,.1f} km²."
    claimants = "fewer than five" if pd.isna(name["claimants"]) else f"{name['claimants']:,}"
    return f"Used by {count(name['authors'], 'author')}, of whom {claimants} say that they are in it. {where}"


def footprint_basis(footprint: Footprint) -> str:
    """Return a sentence on whether a footprint was drawn or estimated, and how far to trust it."""
    drawn = footprint.most_drawn
    if not drawn.drawn_by:
        overlap = round(footprint.expected_overlap * 20) / 20
        return f"Its footprint is an estimate, likely to overlap what people would draw by about {overlap:.0%}."
    if drawn.drawn_by == 1:
        return "A reviewer drew its footprint."
    return f"Its footprint is the consensus of {drawn.drawn_by:,} outlines, which overlap by {drawn.agreement:.0%}."


def drawn_result(footprint: Footprint, area_km2: float) -> str:
    """Return what a name's footprint would be if a reviewer saved their outline."""
    drawn = footprint.most_drawn
    said = f"covers {area_km2:,.1f} km²."
    if drawn.drawn_by < 2:
        return f"Your outline {said}"
    return f"With yours there are {drawn.drawn_by:,} outlines. The ground inside at least half of them {said}"


def outline_agreement(name: pd.Series) -> str:
    """Return how many drew a name, and how well they agree."""
    said = f"Drawn by {count(name['outlines'], 'reviewer')}."
    if not pd.isna(name["agreement"]):
        said += f" Two of their outlines typically overlap by {name['agreement']:.0%}."
    if name["status"] == DISPUTED:
        said += " Another reviewer disagrees, so the map keeps the estimate until the owner settles it."
    return said


def labelled(answers: pd.DataFrame, degrees: Floats) -> str:
    """Return how many of the user's rows were given a name, and why the others were not."""
    named, unplaced = int((answers["name"] != "").sum()), int(np.isnan(degrees[:, 0]).sum())
    parts = [f"{named:,} of {count(len(answers), 'row')} {'has' if named == 1 else 'have'} a name"]
    if thin := len(answers) - named - unplaced:
        parts.append(f"{thin:,} where too few texts agree on one")
    if unplaced:
        parts.append(f"{unplaced:,} with no position")
    return parts[0] + (f". That leaves {' and '.join(parts[1:])}." if parts[1:] else ".")


def official_area(row: pd.Series) -> str:
    """Return a sentence on what people call one official area. A share that is NaN rests on too few to be shown."""
    share, authors = row["says_official"], count(row["authors"], "author")
    says = "fewer than five" if pd.isna(share) else "none" if share == 0 else percent(share)
    said = f"In the area officially called {row['area']}, {says} of the {authors} use that name"
    if row["verdict"] in official_areas.DIFFERING:
        return f"{said}, and {percent(row['says_top'])} say “{row['top_name']}”."
    return f"{said}, and no name is clearly ahead." if row["verdict"] == official_areas.UNCLEAR else f"{said}."


def changes_summary(found: Changes) -> str:
    """Return a sentence that counts the names which changed."""
    table, span = found.table, "From {} to {}".format(*found.labels)
    if table.empty:
        return "No name has a footprint in {} or in {}, so there is nothing to compare.".format(*found.labels)
    changed = table.loc[table["change"] != "none", "change"]
    if changed.empty:
        return f"{span}, there is no detectable change in any of the {len(table)} names."
    kinds = ", ".join(f"{number} {change}" for change, number in changed.value_counts().items())
    return f"{span}, {len(changed)} of {len(table)} names changed beyond what chance explains: {kinds}."


def what_was_compared(found: Changes) -> list[str]:
    """Return sentences on the texts of each side, any column that was left out, and whose decisions apply."""
    (before, after), columns = found.labels, found.columns
    sentences = [
        f"There are {count(found.documents[0], 'document')} in {before}, and {found.documents[1]:,} in {after}.",
        f"{percent(found.carried_over).capitalize()} of the wording in {after} "
        f"was carried over unchanged by its authors from {before}.",
    ]
    reasons = [
        f"{row.column} is filled in {percent(row.before)} of {before} and {percent(row.after)} of {after}"
        for row in columns[~columns["compared"]].itertuples()
    ]
    if reasons:
        compared = " and ".join(columns.loc[columns["compared"], "column"])
        sentences.append(f"They are compared on {compared} only, because {'; '.join(reasons)}.")
    if columns["column"].tolist() == [snapshots.WHOLE]:
        sentences.append("Their columns differ, so whole texts are compared.")
    if found.decided_on:
        sentences.append(f"The reviewers' decisions are those made on {found.decided_on}.")
    return sentences


def name_change(row: pd.Series, labels: tuple[str, str]) -> str:
    """Return a sentence on one name's change, to follow the name itself."""
    verdicts = {"none": "shows no detectable change", "new": "is new"}
    shares = row[["share_before", "share_after"]]
    before, after = (percent(share) if share >= 0 else "fewer than five" for share in shares)
    return (
        f"{verdicts.get(row['change'], 'has ' + row['change'])}. "
        f"Of the authors on its ground, {before} claim it in {labels[0]}, and {after} in {labels[1]}."
    )


def unfamiliar(share: float, *, may_teach: bool = True) -> str:
    """Return a warning if many classified texts are unlike those that taught the model, or else an empty string."""
    if share < 0.3:
        return ""
    advice = " Labelling a few dozen of them, under “Teach it” on the Classify page, helps." if may_teach else ""
    return (
        f"{percent(share)} of these texts are unlike those that taught the model, so it is less sure of them and may "
        f"be wrong.{advice}"
    )
