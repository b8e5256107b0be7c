"""The record of a run, which goes into what geotext writes: its version, input, filter, settings and review."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from geotext.corpus.model import Corpus
from geotext.review.decisions import in_force
from geotext.service.analyses import decisions, documents
from geotext.service.cache import cached
from geotext.service.view import View
from geotext.version import __version__

WITHHELD = "WITHHELD"


@dataclass(frozen=True)
class RunRecord:
    """What a result was made from. It names no author and no folder, so it can be passed on.

    Attributes
    ----------
    inputs
        Each file's name and SHA-256. The hash is empty for a DataFrame, and for a corpus stored without one.
    dates
        The first and last day of the texts, as ISO dates, if they have any.
    reading
        The column of each role, and any other option that the files were read with.
    decisions
        How many of each kind are in force, and `last_decision` is the day of the latest.
    source
        The words by which a command would name the corpus and its filter.
    command
        One that repeats the result, if there is one.
    """

    inputs: tuple[tuple[str, str], ...]
    documents: int
    dates: tuple[str, ...]
    filter: str
    reading: tuple[str, ...]
    decisions: Mapping[str, int]
    last_decision: str
    source: tuple[str, ...]
    settings: Mapping[str, str] = field(default_factory=dict)
    command: str = ""
    version: str = __version__

    def made_by(self, verb: str, out: str, **options: object) -> RunRecord:
        """Return the record of a command on this source. Options that are None or False are left out."""
        given = {
            name.replace("_", "-"): value for name, value in options.items() if value is not None and value is not False
        }
        flags = [f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items()]
        settings = {name: str(value) for name, value in given.items()}
        return replace(
            self, settings=settings, command=shlex.join(["geotext", verb, *self.source, *flags, "--out", out])
        )

    @property
    def review(self) -> str:
        """The state of the review, in words."""
        if not self.decisions:
            return "not reviewed"
        counts = ", ".join(f"{count:,} {action.replace('_', ' ')}" for action, count in self.decisions.items())
        return f"reviewers' decisions up to {self.last_decision}: {counts}"

    def entries(self) -> dict[str, str]:
        """Return the record as plain text by heading, for a file's metadata and the report."""
        inputs = (f"{name} (SHA-256 {digest})" if digest else name for name, digest in self.inputs)
        return {
            "version": f"geotext {self.version}",
            "input": "; ".join(inputs),
            "documents": str(self.documents),
            "dates": " to ".join(self.dates) or "none",
            "filter": self.filter or "none",
            "reading": "; ".join(self.reading),
            "settings": "; ".join(f"{name} = {value}" for name, value in self.settings.items()) or "the defaults",
            "review": self.review,
        } | ({"command": self.command} if self.command else {})


@cached(size=2)
def record(view: View) -> RunRecord:
    """Return the record of a view, without the settings of any one result."""
    corpus, summary = documents.corpus(view), documents.summary(view)
    standing = in_force(decisions.history(view)).query("action != 'skip'")
    inputs = view.dataset.corpus.named_inputs
    return RunRecord(
        inputs=(("an invented example", ""),) if view.invented else inputs,
        documents=summary.documents,
        dates=tuple(f"{time:%Y-%m-%d}" for time in summary.period or ()),
        filter=corpus.describe_scope(name_author=False),
        reading=(
            *(f"{role} = {', '.join(names)}" for role, names in corpus.columns.items() if names),
            *corpus.read_with,
        ),
        decisions=standing["action"].value_counts().to_dict(),
        last_decision=standing["time"].max()[:10] if len(standing) else "",
        source=(view.name or inputs[0][0], *_filter_flags(corpus)),
    )


def _filter_flags(corpus: Corpus) -> Sequence[str]:
    flags = []
    for narrowing in corpus.narrowed_by:
        values = [WITHHELD] if narrowing.column in corpus.author_columns else narrowing.values
        flags += [f"--where={narrowing.column}={value}" for value in values]
        given = {
            "within": narrowing.area and "AREA.geojson",
            "by": narrowing.author and WITHHELD,
            "since": narrowing.since and narrowing.since.isoformat(),
            "before": narrowing.before and narrowing.before.isoformat(),
        }
        flags += [f"--{name}={value}" for name, value in given.items() if value]
    return flags
