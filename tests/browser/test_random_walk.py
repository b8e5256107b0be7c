"""Random steps through the dashboard, each checked against a plain model of it and against pandas.

GEOTEXT_WALK_SEEDS=3,4,5 walks other seeds, and GEOTEXT_WALK_STEPS walks further.
"""

import os
import random
import re
import time
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest
import shapely
from playwright.sync_api import expect

import geotext
from benchmarks.browser import PATIENCE_MS, Server, choose, go_to_page
from geotext.service.catalogue import Catalogue
from geotext.workspace.database import Workspace

SEEDS = os.environ.get("GEOTEXT_WALK_SEEDS", "21").split(",")
STEPS = int(os.environ.get("GEOTEXT_WALK_STEPS", "24"))
TITLES = {
    "Overview": "What people call their city",
    "Terms": "Where is this word used?",
    "Names": "Which neighbourhoods do people name?",
    "Review": "Is it a neighbourhood?",
    "Share": "Share what you found",
    "Load": "Load a city's texts",
}
CSV_STEMS = {"Overview": "names", "Terms": "terms", "Names": "neighbourhoods", "Share": "neighbourhoods"}
AREAS = {"West": shapely.box(-22, -32, -21.69, -31), "East": shapely.box(-21.71, -32, -21, -31)}
ENOUGH_FOR_NAMES = 250
# Everything is read at one instant, so that no two parts of it are from different runs of the page.
READ_PAGE = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)].map((node) => node.value ?? node.textContent);
  const has = (selector) => all(selector).length > 0;
  return {
    idle: has("[data-test-script-state=notRunning]") && !has("[data-stale=true]"),
    url: location.href, title: all("h1"), picker: all("input[aria-label=Corpus]"),
    banner: all(".st-key-banner .notice"),
    leads: all(".lead"), name: all(".heading"), progress: all("[data-testid=stProgress]"),
    buttons: all("[data-testid=stDownloadButton] p"), exceptions: all("[data-testid=stException]"),
  };
}"""


@dataclass(frozen=True)
class Filter:
    """The fields are the address's parameters. A column narrows nothing until it has values."""

    column: str = ""
    values: tuple[str, ...] = ()
    area: str = ""
    since: str = ""
    until: str = ""

    def parameters(self):
        area = self.area and f"{self.area} (halves)"
        singles = {"column": self.column, "area": area, "since": self.since, "until": self.until}
        return [*(pair for pair in singles.items() if pair[1]), *(("values", value) for value in self.values)]

    def apply(self, rows):
        if self.values:
            rows = rows[rows[self.column].isin(self.values)]
        if self.area:
            west, _, east, _ = AREAS[self.area].bounds
            rows = rows[rows["longitude"].between(west, east)]
        return rows[rows["time"].dt.strftime("%Y-%m-%d").between(self.since, self.until or "9999")]

    def in_words(self):
        conditions = [
            self.values and f"{self.column} is {' or '.join(self.values)}",
            self.area and f"within {self.area} (halves)",
            self.since and f"from {self.since}",
            self.until and f"before {pd.Timestamp(self.until) + pd.Timedelta(days=1):%Y-%m-%d}",
        ]
        return "; ".join(filter(None, conditions))


@dataclass(frozen=True)
class Entry:
    """One step of the browser's history. `name` is the one that Review showed there, once that is known."""

    page: str
    corpus: str
    filter: Filter = Filter()
    name: str = ""


class Walk:
    """Each step acts on the page, and changes the model as it should have changed the page."""

    def __init__(self, page, tables, seed):
        self.page, self.tables, self.random = page, tables, random.Random(seed)
        self.history = [Entry("Overview", next(iter(tables)))]
        self.rejected = {corpus: set() for corpus in tables}
        self.just_decided = ""
        self.taken = []

    @property
    def now(self):
        return self.history[-1]

    @property
    def rows(self):
        return self.now.filter.apply(self.tables[self.now.corpus])

    def step(self):
        """Take one of the steps that are open, preferring those that have been taken least."""
        steps = [self.move, self.reload]
        if len(self.history) > 1:
            steps.append(self.back)
        if self.now.page != "Load":
            steps += [self.switch_corpus, self.decide, self.by_column, self.by_area]
            if not (self.now.filter.since and self.now.filter.until):
                steps.append(self.by_date)
            if self.now.filter.in_words():
                steps.append(self.clear)
        weights = [(4 if step == self.move else 1) / (1 + self.taken.count(step.__name__)) ** 2 for step in steps]
        step = self.random.choices(steps, weights)[0]
        self.taken.append(step.__name__)
        step()

    def arrive(self, **changes):
        self.history.append(replace(self.now, name="", **changes))
        self.check()

    def move(self, to=None):
        to = to or self.random.choice([title for title in TITLES if title != self.now.page])
        go_to_page(self.page, to)
        self.arrive(page=to)

    def reload(self):
        self.page.reload()
        self.check()

    def back(self):
        self.page.go_back()
        self.history.pop()
        self.check()

    def switch_corpus(self):
        other = next(corpus for corpus in self.tables if corpus != self.now.corpus)
        choose(self.page, "Corpus", other)
        self.arrive(corpus=other, filter=Filter())

    def clear(self):
        self.page.get_by_role("button", name="Show the whole corpus").click()
        self.arrive(filter=Filter())

    def narrow(self, act, **changes):
        button, controls = self.page.get_by_role("button", name="Narrow"), self.page.get_by_test_id("stPopoverBody")
        button.click()
        area = self.now.filter.area and f"{self.now.filter.area} (halves)"
        expect(controls.get_by_role("combobox", name="By a column")).to_have_value(self.now.filter.column)
        expect(controls.get_by_role("combobox", name="By an area")).to_have_value(area)
        act()
        self.page.locator("h1").click()
        controls.wait_for(state="hidden")
        self.arrive(filter=replace(self.now.filter, **changes))

    def by_column(self):
        if not self.now.filter.column:
            self.narrow(lambda: choose(self.page, "By a column", "room_type"), column="room_type")
        values = self.now.filter.values
        if unused := [value for value in ("Entire home", "Private room") if value not in values]:
            value = self.random.choice(unused)
            self.narrow(lambda: choose(self.page, "With the value", value), values=(*values, value))

    def by_area(self):
        area = self.random.choice([area for area in AREAS if area != self.now.filter.area])
        self.narrow(lambda: choose(self.page, "By an area", f"{area} (halves)"), area=area)

    def by_date(self):
        ends = [("since", "From", 0.2), ("until", "To", 0.8)]
        parameter, label, share = self.random.choice([end for end in ends if not getattr(self.now.filter, end[0])])
        day = self.tables[self.now.corpus]["time"].quantile(share, interpolation="nearest")  # one that has texts

        def type_day():
            self.page.get_by_role("spinbutton", name=f"year, {label}").click()
            self.page.keyboard.type(f"{day:%Y%m%d}")

        self.narrow(type_day, **{parameter: f"{day:%Y-%m-%d}"})

    def decide(self):
        if self.now.page != "Review":
            self.move("Review")
        if self.now.name:
            self.just_decided = self.now.name
            self.page.get_by_role("button", name="street").click()
            self.page.get_by_text(f"Saved: rejected {self.now.name}").wait_for()
            self.rejected[self.now.corpus].add(self.now.name)
            self.arrive()
            self.just_decided = ""

    def check(self):
        """Wait until the page is at rest and agrees with the model, and then check its download."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while True:
            seen = self.page.evaluate(READ_PAGE)
            assert not seen["exceptions"], self.taken
            try:
                self.check_page(seen)
                break
            except AssertionError as error:
                if time.monotonic() > deadline:
                    raise AssertionError(f"After {self.taken}, expected {self.now} and saw {seen}") from error
            self.page.wait_for_timeout(50)
        self.history[-1] = replace(self.now, name="".join(seen["name"]))
        if self.now.page in CSV_STEMS and any(label.endswith("CSV") for label in seen["buttons"]):
            self.check_download(seen)

    def check_page(self, seen):
        now, rows, address = self.now, self.rows, urlsplit(seen["url"])
        parameters = parse_qsl(address.query)
        assert seen["idle"]
        assert seen["title"] == [TITLES[now.page]]
        assert address.path == "/" + now.page.lower().replace("overview", "")
        view = [pair for pair in parameters if pair[0] != "name"]
        assert sorted(view) == sorted([("corpus", now.corpus), *now.filter.parameters()])
        if now.page == "Load":
            return
        assert seen["picker"] == [now.corpus]
        scope = f"Narrowed to {len(rows):,} of {len(self.tables[now.corpus]):,} texts: {now.filter.in_words()}."
        assert seen["banner"] == ([scope] if now.filter.in_words() else [])
        if now.page == "Overview":
            assert f" {len(rows):,} texts by {rows['author'].nunique():,} authors" in "".join(seen["leads"])
        if now.page == "Review":
            self.check_review(seen, dict(parameters))
        elif len(rows) >= ENOUGH_FOR_NAMES:
            assert any(label.endswith("CSV") for label in seen["buttons"])

    def check_review(self, seen, parameters):
        name = "".join(seen["name"])
        assert name or len(self.rows) < ENOUGH_FOR_NAMES
        assert name == (self.now.name or name)
        if name:
            assert name != self.just_decided
            assert parameters.get("name", "").replace(" ", "") == name.replace(" ", "").lower()
        if name and not self.now.filter.in_words():
            assert f"{len(self.rejected[self.now.corpus])} decided" in "".join(seen["progress"])

    def check_download(self, seen):
        now, rows = self.now, self.rows
        with self.page.expect_download() as download:
            self.page.get_by_test_id("stDownloadButton").get_by_role("button", name="CSV").first.click()
        suffix = "".join(f"-{word}" for word in re.findall(r"\w+", now.filter.in_words()))
        stem = download.value.suggested_filename.removesuffix(".csv")
        assert stem == CSV_STEMS[now.page] + suffix, (self.taken, now)
        table = pd.read_csv(download.value.path()).set_index("term")
        if now.page != "Terms":
            assert not self.rejected[now.corpus] & set(table.index), (self.taken, now)
        if now.page == "Overview":
            assert seen["leads"][0].endswith(f"led by {', '.join(table.index[:3])}."), (self.taken, now)
        # These have one spelling each, and are part of no other name.
        counted = table.index.intersection(["Quillmoor", "Dunmarrow", "Westerholm", "Ropery"])
        assert len(counted) or len(rows) < ENOUGH_FOR_NAMES, (self.taken, now)
        for term in counted:
            using = rows[rows["text"].str.contains(rf"\b{term}\b", case=False)]
            assert table.at[term, "authors"] == using["author"].nunique(), (self.taken, now, term)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("walk")) as started:
        yield started


@pytest.mark.parametrize("seed", SEEDS)
def test_banner_address_counts_and_downloads_agree_after_every_step(page, server, saltmere, seed):
    table = saltmere.corpus.to_frame().join(saltmere.corpus.attributes)
    tables = {f"first-{seed}": table.iloc[:1300], f"second-{seed}": table.iloc[1300:2400]}
    halves = saltmere.corpus.references["Official districts"].head(2)
    halves = halves.assign(name=list(AREAS), geometry=list(AREAS.values())).set_crs(4326, allow_override=True)
    for name, rows in tables.items():
        corpus = replace(geotext.read(rows, text="text"), references={"halves": halves})
        Catalogue(Workspace.at(server.workspace)).store(name, corpus)
    walk = Walk(page, tables, int(seed))
    page.goto(f"{server.url}/?corpus={walk.now.corpus}")
    walk.check()
    for _ in range(STEPS):
        walk.step()
