"""Applies reviewers' rulings to a ranking. They follow phrases, not rows, so they outlast new data and settings."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, pointers
from geotext.names import claims, reasons
from geotext.names.city import City, Uses
from geotext.names.decisions import Rulings
from geotext.names.finder import Ranking
from geotext.names.footprints import MIN_CLAIMANTS
from geotext.names.gazetteer import Gazetteer, spellings_in_order
from geotext.text.stream import keys

UNREVIEWED, ACCEPTED, REJECTED, DISPUTED, MISPLACED = (
    "not reviewed",
    "accepted",
    "rejected",
    "disputed",
    "right name, wrong area",
)
_VOUCHED_FOR = 0.7  # how likely a mention is to be a claim, once a reviewer says that it is in the right place
_STATUS = {"accept": ACCEPTED, "add": ACCEPTED, "reject": REJECTED, "wrong_area": MISPLACED}


def statuses(rulings: Rulings) -> dict[str, str]:
    """By key. A merged phrase has none of its own."""
    actions = rulings.verdicts["action"]
    return dict.fromkeys(rulings.disputed, DISPUTED) | {
        key: _STATUS[action] for key, action in actions.items() if action != "merge"
    }


def scores(status: pd.Series, model_score: pd.Series) -> Floats:
    return np.select([status.isin([ACCEPTED, MISPLACED]), status == REJECTED], [1.0, 0.0], model_score)


def apply(city: City, ranking: Ranking, rulings: Rulings, excluded: Bools) -> Gazetteer:
    """The gazetteer as reviewed. Its names gain `status`, `note` and `model_score`; `score` is 1 or 0 once decided."""
    verdicts = rulings.verdicts
    ranking = _regrouped(city, ranking, rulings)
    phrases = ranking.phrases.assign(model_score=ranking.phrases["score"], status=UNREVIEWED, note="", title="")
    row = {key: number for number, key in enumerate(phrases["key"].tolist())}
    head, spelling = phrases["head"].to_numpy(), phrases["spelling"].to_numpy()

    # Worst phrase first, so that what was said of a name's own phrase outweighs what was said of a variant.
    def by_name(said: dict[str, str]) -> dict[int, str]:
        rows = sorted(
            (row[key] for key in said.keys() & row.keys() if spelling[row[key]]), key=lambda r: (r == head[r], -r)
        )
        return {head[r]: said[phrases.at[r, "key"]] for r in rows}

    status, value = by_name(statuses(rulings)), by_name(verdicts.loc[verdicts["action"] != "merge", "value"].to_dict())
    for column, said in (("status", status), ("note", by_name(rulings.notes)), ("title", by_name(rulings.renames))):
        phrases.loc[list(said), column] = list(said.values())
    right, wrong = phrases["status"].isin([ACCEPTED, MISPLACED]), phrases["status"] == REJECTED
    phrases["score"] = scores(phrases["status"], phrases["score"])
    phrases.loc[right, "kind"] = reasons.NEIGHBOURHOOD
    phrases.loc[wrong, "kind"] = [value[r] or "other" for r in phrases.index[wrong]]

    mentions = ranking.mentions
    mentions = (mentions[~excluded[mentions["document"]]] if excluded.any() else mentions).copy(deep=False)
    for name in phrases.index[phrases["status"] == MISPLACED]:
        own = head[mentions["phrase"]] == name
        mentions.loc[own, "probability"] = _moved(city, mentions[own], value[name])
    # An accepted name that hardly anyone claims outright is drawn from where it is mentioned.
    accepted = np.flatnonzero((phrases["status"] == ACCEPTED).to_numpy()[head].take(mentions["phrase"]))
    probability = mentions["probability"].to_numpy(copy=True)
    name_of = head[mentions["phrase"].to_numpy()[accepted]]
    enough = np.maximum(MIN_CLAIMANTS, 0.12 * np.bincount(name_of))
    vouched = accepted[(np.bincount(name_of, claims.strength(probability[accepted])) < enough)[name_of]]
    probability[vouched] = np.maximum(probability[vouched], _VOUCHED_FOR)
    mentions["probability"] = probability
    gazetteer = Gazetteer.of(city, Ranking(phrases, mentions, ranking.evidence))
    names = gazetteer.names
    renamed = names["title"] != ""
    variants = names["variants"].mask(renamed, (names["term"] + "|" + names["variants"]).str.rstrip("|"))
    return replace(
        gazetteer,
        names=names.assign(variants=variants, term=names["term"].mask(renamed, names["title"])).drop(columns="title"),
    )


def _regrouped(city: City, ranking: Ranking, rulings: Rulings) -> Ranking:
    """With the reviewers' additions, splits and merges."""
    verdicts = rulings.verdicts
    into = verdicts.loc[verdicts["action"] == "merge", "value"]
    targets = dict(zip(into.index, keys(into.tolist()), strict=True))
    named = verdicts.loc[verdicts["action"] != "reject", "term"].to_dict() | {targets[k]: v for k, v in into.items()}
    ranking = _with_phrases(city, ranking, named)
    phrases = ranking.phrases
    row = {key: number for number, key in enumerate(phrases["key"].tolist())}
    head, spelling, score = (phrases[column].to_numpy(copy=True) for column in ("head", "spelling", "score"))

    absorbed = {key for key in named if key in row and not spelling[row[key]]}
    # With other data a rejected phrase may be a minor spelling of a good name, which must not fall with it.
    leading = {*spellings_in_order(ranking).drop_duplicates("head").index, *head}
    rejected = verdicts.index[verdicts["action"] == "reject"]
    minor = {key for key in rejected if key in row and spelling[row[key]] and row[key] not in leading}
    for key in sorted((rulings.splits & row.keys()) | absorbed | minor):
        _detach(head, spelling, row[key])
    for key, target in targets.items():
        if key in row and target in row and head[row[key]] != head[row[target]]:
            merged, kept = head == head[row[key]], head[row[target]]
            # The name keeps its own spelling, and is as likely as the likelier of the two.
            score[kept], score[merged], head[merged] = max(score[kept], score[merged].max()), 0, kept
    return replace(ranking, phrases=phrases.assign(head=head, spelling=spelling, score=score))


def _detach(head: np.ndarray, spelling: np.ndarray, phrase: int) -> None:
    """Makes a phrase a name of its own. If it led a name, the best of the others takes over."""
    others = np.flatnonzero((head == phrase) & spelling & (np.arange(len(head)) != phrase))
    if len(others):
        head[head == phrase] = others[0]
    head[phrase], spelling[phrase] = phrase, True


def _with_phrases(city: City, ranking: Ranking, wanted: dict[str, str]) -> Ranking:
    """Adds the reviewers' names that the model did not propose, where the corpus uses them."""
    known = set(ranking.phrases["key"].tolist())
    found = {key: tokens for key in wanted if key not in known and len(tokens := city.stream.find(key))}
    if not found:
        return ranking
    sizes, lengths = np.array([len(t) for t in found.values()]), np.array([key.count(" ") + 1 for key in found])
    mentions = claims.mentions(Uses.of(city, np.concatenate(list(found.values())), pointers(sizes), lengths), None)
    rows = len(ranking.phrases) + np.arange(len(found))
    added = pd.DataFrame(
        {"key": list(found), "term": [wanted[key] for key in found], "documents": np.bincount(mentions["phrase"])}
    )
    added = added.assign(score=0.0, kind="other", reasons="A reviewer added it.", head=rows, spelling=True)
    return Ranking(
        pd.concat([ranking.phrases, added], ignore_index=True),
        pd.concat([ranking.mentions, mentions.assign(phrase=rows[mentions["phrase"]])], ignore_index=True),
        ranking.evidence,
    )


def _moved(city: City, mentions: pd.DataFrame, place: str) -> np.ndarray:
    """With the right place given, the mentions around it are the claims. Without, none is."""
    if not place:
        return np.zeros(len(mentions))
    latitude, longitude = np.array(place.split(","), float)[:, None]
    distance_m = city.space.distance_m(city.space.xy[mentions["document"]], city.space.project(latitude, longitude))
    return np.where(distance_m <= city.space.scale_m / 3, np.maximum(mentions["probability"], _VOUCHED_FOR), 0)
