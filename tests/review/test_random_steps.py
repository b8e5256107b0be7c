"""Random runs of every action, by page and by file, against a plain model of what each should change."""

import random
from dataclasses import dataclass

import pandas as pd
import pytest

import geotext

NAMES = ["Fenwick", "Ropery", "Bellcote", "Tanner Hill", "Fenwick Market"]
VARIANT, VARIANT_OF = "Tan Hill", "Tanner Hill"
REVIEWERS = ["Owner", "First", "Second"]
COUNTS = ["authors", "claimants", "documents"]
BUTTONS = {"accept": "A neighbourhood", "reject": "street", "wrong_area": "Right name, wrong area", "skip": "Skip"}
STATUSES = {"accept": "accepted", "add": "accepted", "reject": "rejected", "wrong_area": "right name, wrong area"}


@dataclass(frozen=True)
class Step:
    action: str
    term: str
    value: str
    reviewer: str
    final: bool = False


@dataclass(frozen=True)
class Verdict:
    order: int
    action: str
    stance: str
    replaced: Verdict | None = None


class Model:
    """What some steps come to."""

    def __init__(self, steps):
        self.opinions, self.settled, self.titles = {name: {} for name in NAMES}, {}, {}
        self.split = any(step.action == "split" and step.term == VARIANT for step in steps)
        self.excluded = {step.value for step in steps if step.action == "exclude"}
        self.retrained = any(step.action == "retrain" for step in steps)
        for order, step in enumerate(steps):
            if step.action == "rename":
                self.titles[step.term] = step.value
            elif step.action == "split" and step.term != VARIANT:
                own = self.opinions[step.term].get(step.reviewer)
                if own is None or own.action == "merge":
                    self.opinions[step.term][step.reviewer] = (own and own.replaced) or Verdict(0, "split", "apart")
            elif step.action in (*STATUSES, "merge"):
                self.judge(step, order)
            for name, opinions in self.opinions.items():  # a split counts only against a merge
                if all(verdict.action != "merge" for verdict in opinions.values()):
                    self.opinions[name] = {
                        who: verdict for who, verdict in opinions.items() if verdict.action != "split"
                    }

    def judge(self, step, order):
        opinions, standing = self.opinions[step.term], self.verdict(step.term)
        if step.action == "merge":
            stance = step.value
        elif step.action == "reject":
            stance = "no"
        else:
            stance = "no area" if step.action == "wrong_area" or (standing and standing.stance == "no area") else "yes"
        own = opinions.get(step.reviewer)
        replaced = own.replaced if own and own.action in ("merge", "split") else own
        opinions[step.reviewer] = Verdict(order, step.action, stance, replaced)
        if step.final or (step.term in self.settled and step.reviewer == "Owner"):
            self.settled[step.term] = opinions[step.reviewer]

    def verdict(self, name):
        given = sorted(self.opinions[name].values(), key=lambda verdict: verdict.order)
        return self.settled.get(name) or (given[-1] if len({verdict.stance for verdict in given}) == 1 else None)

    def whole(self, name):
        verdict = self.verdict(name)
        return self.whole(verdict.stance) if verdict and verdict.action == "merge" else name

    def status(self, name):
        verdict = self.verdict(name)
        return STATUSES[verdict.action] if verdict else "disputed" if self.opinions[name] else "not reviewed"


def choose(chance, model, number, documents):
    """A step that can be taken. A name is merged only into the one before it, so there are no circles."""
    name, reviewer = chance.choice(NAMES), chance.choice(REVIEWERS)
    steps = [Step(action, name, "", reviewer) for action in ("accept", "add", "wrong_area", "skip")]
    steps += [
        Step("reject", name, "street", reviewer),
        Step("rename", name, f"Title {number}", reviewer),
        Step("exclude", "", chance.choice(documents), reviewer),
        Step("retrain", "", "", "Owner"),
        *[Step("undo", "", "", reviewer)] * 2,
    ]
    if name != NAMES[0]:
        steps += [Step("merge", name, NAMES[NAMES.index(name) - 1], reviewer)] * 2
    if model.whole(name) != name and name not in model.settled:
        steps += [Step("split", name, "", reviewer)] * 3
    if model.status(model.whole(name)) == "disputed":
        steps += [Step("accept", model.whole(name), "", "Owner", final=True)] * 2
    if not model.split:
        steps.append(Step("split", VARIANT, "", reviewer))
    return chance.choice(steps)


def take(city, chance, step, steps):
    """Take a step as a user would, and note it."""
    if step.action == "undo":
        city.review(reviewer=step.reviewer).click("Undo")
        for number in [number for number, own in enumerate(steps) if own.reviewer == step.reviewer][-1:]:
            del steps[number]
    elif step.action in BUTTONS and not step.final and chance.random() < 0.4:
        city.review(reviewer=step.reviewer, name=step.term.lower()).click(BUTTONS[step.action])
        steps.append(step)
    else:
        row = pd.DataFrame([vars(step)])
        outcome = city.send_table(pd.concat([city.export(), row]) if chance.random() < 0.5 else row)
        assert outcome.error is None
        if "Added 0 " not in outcome.output:
            steps.append(step)
        else:
            assert step in steps


def check(table, model, first, texts):
    lost = texts[list(model.excluded)].str.casefold()
    expected = first.drop(NAMES).assign(least=first["documents"], most=first["documents"])
    for name in (name for name in NAMES if model.whole(name) == name and model.status(name) != "rejected"):
        parts = [part for part in NAMES if model.whole(part) == name]
        row = first.loc[name].copy()
        row["status"], row["least"], row["most"] = (
            model.status(name),
            *first.loc[parts, "documents"].agg(["max", "sum"]),
        )
        if model.split and VARIANT_OF in parts:
            row["least"] = 1
        expected.loc[model.titles.get(name, name)] = row
        variants = table.at[model.titles.get(name, name), "variants"].split("|")
        assert set(parts) - {model.titles.get(name, name)} <= set(variants)
        assert (VARIANT in variants) == (VARIANT_OF in parts and not model.split)
    assert sorted(table.index) == sorted([*expected.index, *[VARIANT] * model.split])
    table = table.loc[expected.index]
    assert table["status"].equals(expected["status"])
    assert table["documents"].between(expected["least"] - len(lost), expected["most"]).all()
    spellings = (expected.index + "|" + expected["variants"]).str.casefold().str.findall(r"\w+")
    excluded = spellings.map(lambda words: any(word in text for word in words for text in lost))
    untouched = (
        (expected["least"] == expected["most"])
        & ~excluded
        & ~(expected.index.isin(model.titles.values()) & bool(len(lost)))
    )
    pd.testing.assert_frame_equal(table.loc[untouched, COUNTS], expected.loc[untouched, COUNTS], check_dtype=False)
    assert model.retrained or table.loc[untouched, "model_score"].equals(expected.loc[untouched, "model_score"])


@pytest.mark.parametrize("seed", range(3))
def test_random_steps(city, open_city, catalogue, saltmere, seed):
    chance, steps, first, drawn = random.Random(seed), [], city.names(), city.shapes(0.25)
    texts = saltmere.corpus.to_frame().set_index("id")["text"]
    documents = list(texts.index[texts.str.contains("Kestrel Point")]) if seed else ["none"]
    for number in range(40):
        take(city, chance, choose(chance, Model(steps), number, documents), steps)
        check(city.names(), Model(steps), first, texts.reindex([*texts.index, "none"], fill_value=""))

    model, shapes = Model(steps), city.shapes(0)
    for name in NAMES:
        if (
            model.status(model.whole(name)) != "rejected"
            and (verdict := model.verdict(name))
            and verdict.stance == "no area"
        ):
            assert shapes.geometry[model.titles.get(name, name)] is None
    if not seed:  # only a text's exclusion may move the edge of another name
        others = drawn.geometry.drop(NAMES, errors="ignore").dropna()
        assert shapes.geometry[others.index].geom_equals(others).all()
    catalogue.store("copy", geotext.load(city.name).corpus)
    (copy := open_city("copy")).send_table(city.export())
    pd.testing.assert_frame_equal(copy.names(), city.names())
