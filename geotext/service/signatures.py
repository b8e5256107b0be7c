"""The topics, regions and directions of Abbasi and Alesheikh, and their experiment."""

import zlib
from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, Ints
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.locate import bag_of_words, cells, error_tables, paper
from geotext.locate.default import COVERAGE, DefaultLocator
from geotext.locate.paper import PaperModels
from geotext.names.mapping.gazetteer import THRESHOLD
from geotext.progress import report
from geotext.service import names, terms
from geotext.service.locating import Kind
from geotext.service.study import Study
from geotext.service.surfaces import Surface
from geotext.text import languages, near_duplicates
from geotext.text.matching import PhraseMatcher
from geotext.text.stream import TokenStream, keys, tokenise

KINDS: tuple[Kind, ...] = ("topics", "regions", "directions", "words")
KEPT, REMOVED = "kept", "removed"
_PLACES = ("landmark", "street", "station", "institution")
_MOST_TESTED = 5000


def _place_names(study: Study) -> tuple[int, list[str]]:
    """A checksum, and the keys of listed names, found neighbourhoods, and the other places among the candidates."""
    found = names.gazetteer(replace(study, access=replace(study.access, excerpts=True)))  # they are only taken out

    def build() -> tuple[int, list[str]]:
        table = found.names[(found.names["score"] >= THRESHOLD) | found.names["kind"].isin(_PLACES)]
        listed = names.listed(study)["key"] if study.corpus.references else []
        every = sorted({*listed, *table["keys"].explode()})
        return zlib.crc32("\n".join(every).encode()), every

    return study.recent(("place names", found), build)


def without_names(study: Study, texts: TokenStream) -> TokenStream:
    return texts.without(PhraseMatcher(_place_names(study)[1]).covered(texts))


def _variant(study: Study, place_names: str) -> int | None:
    """What results depend on besides the corpus, since reviews and lists change the names."""
    return None if place_names == KEPT else _place_names(study)[0]


def stream(study: Study, place_names: str = REMOVED) -> TokenStream:
    if place_names == KEPT:
        return study.stream
    return study.recent(("nameless", _variant(study, place_names)), lambda: without_names(study, study.stream))


def split(study: Study) -> tuple[Bools, Bools, Ints]:
    """Four fifths to train on, the texts to test, and each text's family of one author's texts and their copies."""

    def build() -> tuple[Bools, Bools, Ints]:
        family = near_duplicates.families(study.stream, study.indexed.author_ids)
        held = near_duplicates.hold_out(family, len(family) / 5, seed=1)
        if not held.any():
            raise UnsuitableCorpusError("This needs texts by many different authors, so that some can be held back.")
        tested = np.random.default_rng(0).permutation(np.flatnonzero(held))[:_MOST_TESTED]
        return ~held, np.isin(np.arange(len(held)), tested), family

    return study.once("split", build)


def _language(study: Study) -> str | None:
    return study.once("language", lambda: next(iter(languages.detect(study.stream)), None))


def tagger_note(study: Study) -> str:
    return bag_of_words.tagger_note(_language(study))


def prepared(study: Study, place_names: str = REMOVED) -> PaperModels:
    """The training side of `split`, as the paper prepares it."""

    def build() -> PaperModels:
        train = split(study)[0] & bag_of_words.long_enough(study.stream)
        texts = stream(study, place_names).take(train)
        words = study.kept(
            ("paper words", variant, tagger_note(study)),
            lambda: {"words": bag_of_words.vocabulary(texts, study.indexed.zipf, _language(study))},
        )["words"]
        return PaperModels(
            texts, study.space.take(train), study.indexed.author_ids[train], np.flatnonzero(train), words
        )

    variant = _variant(study, place_names)
    return study.once(("paper", variant), build)


def locate(study: Study, texts: TokenStream, method: paper.Method) -> pd.DataFrame:
    """`x` and `y` by one of the paper's methods, and one `radius80_m` for all, from the texts that `split` tests."""
    model, test = prepared(study), split(study)[1]
    checked = model.predict(method, stream(study).take(test))
    error_m = study.space.distance_m(checked[["x", "y"]].to_numpy(), study.space.xy[test])
    found = model.predict(method, without_names(study, texts))[["x", "y"]]
    return found.assign(radius80_m=np.quantile(error_m, COVERAGE))


def _described(study: Study, kind: Kind) -> dict[str, pd.DataFrame]:
    if kind not in KINDS:
        raise InputError(f"The kind must be one of {', '.join(KINDS)}, not {kind!r}.")
    key = ("signatures", kind, _variant(study, REMOVED), tagger_note(study))
    return study.kept(key, lambda: getattr(prepared(study), f"describe_{kind}")())


def table(study: Study, kind: Kind) -> pd.DataFrame:
    """A row for each, under its number, the most clustered first. A `document` is the prototype or most prominent."""
    found = _described(study, kind)["table"].sort_values("moran_i", ascending=False, kind="stable")
    if study.access.detail:
        return found
    words = found["words"].str.split(", ").explode()
    words = words[[key in terms.common(study) for key in keys(words.tolist())]].groupby(level=0).agg(", ".join)
    return found.assign(words=words).dropna(subset="words").drop(columns="document", errors="ignore")


def surface(study: Study, kind: Kind, number: int, *, idw: bool = False) -> Surface:
    by_cell = _described(study, kind)["cells"]
    xy, means, cell_m = by_cell[["x", "y"]].to_numpy(), by_cell[str(number)].to_numpy(), by_cell["cell_m"].iloc[0]
    grid = cells.grid_over(study.space, xy, cell_m)
    values = (cells.idw_surface if idw else cells.kde_surface)(grid, xy, means, cell_m)
    low, high = np.quantile(values[grid.nearest(xy)], [0.4, 1])
    levels = [float(low + (high - low) * step) for step in (0.05, 0.3, 0.55, 0.8)]
    return Surface.of("Mean in cells of five authors or more", grid, values, levels)


def similar(study: Study, text: str, away_from: Floats, most: int = 8) -> pd.DataFrame:
    """Texts like this one, away from a point of the plane: `document`, `similarity` and `distance_m`."""
    study.access.require_detail("read the texts")
    asked = tokenise(pd.DataFrame({"text": [text]}))
    return prepared(study).similar(without_names(study, asked), away_from, most)


def experiment(study: Study) -> dict[str, pd.DataFrame]:
    """Every method on one split, with and without place names."""
    key = ("locating", _variant(study, REMOVED), tagger_note(study))
    tables = dict(study.kept(key, lambda: _experiment(study)))
    if not study.access.detail:
        del tables["errors"]
    return tables


def _experiment(study: Study) -> dict[str, pd.DataFrame]:
    (train, test, family), space, author_ids = split(study), study.space, study.indexed.author_ids
    known, count = space.xy[train], int(test.sum())
    low, high = np.quantile(known, [0.005, 0.995], axis=0)
    baselines = {
        "centre": np.tile(np.median(known, axis=0), (count, 1)),
        "random": np.random.default_rng(0).uniform(low, high, (count, 2)),
    }
    guesses, notes, extra = {}, [tagger_note(study)], {}
    for place_names in (KEPT, REMOVED):
        texts = stream(study, place_names)
        asked = texts.take(test)
        found = DefaultLocator.train(texts.take(train), space.take(train), author_ids[train]).predict(asked)
        guesses[place_names, "default"] = found.assign(confidence=-found["radius80_m"])
        for method in paper.METHODS:
            try:
                guesses[place_names, method] = prepared(study, place_names).predict(method, asked)
            except UnsuitableCorpusError as error:
                notes.append(f"{method.upper()} was not run. {error}")
        guesses |= {(place_names, name): pd.DataFrame(xy, columns=["x", "y"]) for name, xy in baselines.items()}
    if (REMOVED, "lda") in guesses:
        report("Comparing the conceptual spaces")
        extra["spaces"] = prepared(study).compare_spaces()
    errors = pd.concat(
        {
            key: rows.assign(
                document=np.flatnonzero(test),
                family=family[test],
                error_m=space.distance_m(rows[["x", "y"]].to_numpy(), space.xy[test]),
            )
            for key, rows in guesses.items()
        },
        names=["place_names", "method"],
    ).reset_index(["place_names", "method"])
    setup = {"training_texts": train.sum(), "test_texts": count, "notes": " ".join(dict.fromkeys(notes)).strip()}
    return {
        "setup": pd.DataFrame([setup]),
        **error_tables.tables(errors),
        **extra,
        "errors": errors[["place_names", "method", "document", "error_m", "radius80_m"]].reset_index(drop=True),
    }
