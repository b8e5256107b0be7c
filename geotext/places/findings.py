"""From tested terms to findings: overlapping phrases are folded into one, and the false-discovery rate is held."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from geotext.significance import FALSE_DISCOVERY_RATE, q_values

_SAME_AUTHORS = 0.6  # the share of a term's authors who also use another, from which the two are one finding
_MAX_VARIANTS = 6


@dataclass
class _Entry:
    """One finding: the rows that are folded into it, the strongest first, with all their words and authors."""

    rows: list[int] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    authors: set[int] = field(default_factory=set)


def discoveries(
    tested: pd.DataFrame, tests: int, groups: list[str], authors_of: Callable[[Any, int], set[int]]
) -> pd.DataFrame:
    """Return the findings among some tested terms, each with its `q_value` and the `variants` folded into it.

    The rate is held among the findings as they are shown. Holding it before folding would not do, since it is the true
    findings that come in many wordings (Katsevich, Sabatti and Bogomolov, 2023).

    Parameters
    ----------
    tested
        A row per term, with its `column`, `term`, `words`, `content`, `p_value` and `score`.
    tests
        How many tests those rows were chosen from.
    groups
        The columns within whose values terms are folded.
    authors_of
        Returns who uses a term in a group, given the group's values and the term's `column`.
    """
    tested = tested[q_values(tested["p_value"].to_numpy(), tests) <= FALSE_DISCOVERY_RATE]
    tested = tested.iloc[np.lexsort((tested["term"], -tested["words"], -tested["score"].abs().round(9)))]
    content, terms, lengths, columns = (tested[name].tolist() for name in ("content", "term", "words", "column"))
    shown, variants = [], []
    for group, rows in tested.groupby(groups).indices.items():
        uses = Counter(word for row in rows for word in content[row])
        # Who uses a term matters only if it shares a word with another.
        authors = [
            authors_of(group, columns[row]) if any(uses[word] > 1 for word in content[row]) else set() for row in rows
        ]
        for label, *others in _fold([content[row] for row in rows], [lengths[row] for row in rows], authors):
            shown.append(rows[label])
            variants.append("|".join(terms[rows[other]] for other in others[:_MAX_VARIANTS]))
    found = tested.iloc[shown].assign(variants=pd.array(variants, "str"))
    found["q_value"] = q_values(found["p_value"].to_numpy(), tests)
    return found[found["q_value"] <= FALSE_DISCOVERY_RATE]


def _fold(content: list[frozenset[str]], lengths: list[int], authors: list[set[int]]) -> list[list[int]]:
    """Return the rows of each finding, with the one to show first. The rows come strongest first."""
    entries: list[_Entry] = []
    for row, words in enumerate(content):
        for entry in entries:
            if words.isdisjoint(entry.words):
                continue
            head = content[entry.rows[0]]
            if words <= head or head <= words or len(authors[row] & entry.authors) >= _SAME_AUTHORS * len(authors[row]):
                break
        else:
            entries.append(entry := _Entry())
        entry.rows.append(row)
        if len(entry.rows) == 1 or len(authors[row] & entry.authors) >= _SAME_AUTHORS * len(authors[row]):
            entry.words |= words
            entry.authors |= authors[row]

    def label_first(rows: list[int]) -> list[int]:
        """A longer phrase stands for the strongest term if most of its authors use that: "tree-lined" for "lined"."""
        head = rows[0]
        whole = [
            row
            for row in rows
            if content[row] > content[head] and len(authors[row]) >= _SAME_AUTHORS * len(authors[head])
        ]
        label = max(whole, key=lambda row: (len(authors[row]), lengths[row]), default=head)
        return [label, *(row for row in rows if row != label)]

    return _without_nested([label_first(entry.rows) for entry in entries], content)


def _without_nested(findings: list[list[int]], content: list[frozenset[str]]) -> list[list[int]]:
    """Join the findings whose labels have come to lie one within another."""
    kept: list[list[int]] = []
    for rows in findings:
        words = content[rows[0]]
        host = next((other for other in kept if words <= content[other[0]] or content[other[0]] <= words), None)
        if host is None:
            kept.append(rows)
        else:
            host.extend(rows)
    return kept
