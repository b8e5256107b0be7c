"""Invents an island's hosts, and what they write."""

import random
import re
import tomllib
from typing import Any

import numpy as np
import pandas as pd
import shapely

from geotext.demo import events
from geotext.demo.island import Island
from geotext.resources import DATA

FIRST_DAY = pd.Timestamp("2024-01-01")
_PHRASES = tomllib.loads((DATA / "examples" / "phrases.toml").read_text(encoding="utf-8"))
_COMPANY_LISTINGS = 90
DAYS = 731
_DAYS_IN_FIRST_YEAR = 366


def neighbourhoods(city: dict[str, Any]) -> pd.DataFrame:
    """Return a city's neighbourhoods: `name`, `x` and `y` in km, `weight`, and any `nickname` and `official` name."""
    return pd.DataFrame(city["neighbourhoods"], columns=["name", "x", "y", "weight", "nickname", "official"])


def invent(city: dict[str, Any], island: Island, generator: np.random.Generator) -> pd.DataFrame:
    """Return a row per invented listing, with `x` and `y` in metres."""
    areas = neighbourhoods(city)
    centres = areas[["x", "y"]].to_numpy() * 1000
    count = city["listings"]
    home = generator.choice(len(areas), 2 * count, p=areas["weight"] / areas["weight"].sum())
    days = generator.integers(0, DAYS, 2 * count)
    # The boom is in supply alone: many more listings in the second year, written in the same way.
    booming = (days >= _DAYS_IN_FIRST_YEAR) & (generator.random(2 * count) < 0.09)
    home[booming] = areas.index[areas["name"] == city["boom"]][0]
    xy = centres[home] + generator.normal(0, 430, (2 * count, 2))
    ashore = np.flatnonzero(shapely.contains_xy(island.coast.buffer(-40), *xy.T))[:count]
    xy, days, home = xy[ashore], days[ashore], home[ashore]
    hosts = home * 1000 + generator.integers(0, np.bincount(home)[home] * 1.2 + 1)
    company = np.argsort(np.hypot(*(xy - centres[0] - 500).T))[: 3 * _COMPANY_LISTINGS : 3]
    hosts[company] = -1

    def nearest(places: Any, blur_m: float) -> np.ndarray:
        distance = np.linalg.norm(
            xy[:, None] + generator.normal(0, blur_m, (count, 1, 2)) - np.asarray(places, float), axis=2
        )
        return np.argsort(distance, axis=1)

    order = nearest(centres, 110)
    near = {
        kind: nearest([place[1:] for place in city[kind]] * np.array(1000), 500)[:, 0]
        for kind in ("landmarks", "stations")
    }
    named_roads = island.roads[:: len(island.roads) // len(city["streets"])]
    street = nearest([road.centroid.coords[0] for road in named_roads], 300)[:, 0]
    by_the_sea = shapely.distance(shapely.points(xy), island.coast.exterior) < 450
    choice = random.Random(city["seed"])
    names = areas["name"].tolist()
    nicknames = areas["nickname"].tolist()
    old_name, new_name = city["renamed"]
    whole_name, part_name = city["part"]
    texts = []
    for i, (own, second, third) in enumerate(order[:, :3].tolist()):
        called = [new_name if name == old_name and days[i] >= _DAYS_IN_FIRST_YEAR else name for name in names]
        spoken = [name for name in called if name != city["underserved"]]
        # Words are drawn evenly from each list, so repeating one makes it likelier.
        here = [called[own]] * 4
        if nicknames[own]:
            here.append(nicknames[own])
        if names[own] == whole_name:
            here += [part_name] * 4
        favourites = [_PHRASES["local"][(own * 5 + k) % len(_PHRASES["local"])] for k in (0, 1)]
        words = _PHRASES | {
            "here": here,
            "nearby": [name for name in (called[second], called[third]) if name in spoken],
            "faraway": spoken[:5],
            "landmark": [city["landmarks"][near["landmarks"][i]][0]],
            "station": [city["stations"][near["stations"][i]][0]],
            "street": [city["streets"][street[i] % len(city["streets"])]],
            "local": _PHRASES["local"] + favourites * 25,
            "minutes": list("23456789"),
            "city": [city["title"]],
            "company": [city["company"]],
        }
        texts.append(
            _write_listing(
                words, choice, names_it=names[own] != city["underserved"], shore=by_the_sea[i], company=hosts[i] < 0
            )
        )
    table = pd.DataFrame(texts, columns=["title", "description"])
    table["description"] += events.sentences(xy, days, centres, city["seed"])
    return table.assign(
        id=np.arange(1, count + 1),
        host_id=pd.factorize(hosts)[0] + 1,
        date=(FIRST_DAY + pd.to_timedelta(days, "D")).strftime("%Y-%m-%d"),
        room_type=generator.choice(["Entire home", "Private room"], count, p=[0.7, 0.3]),
        x=xy[:, 0],
        y=xy[:, 1],
    )


def fill_in(sentence: str, words: dict[str, list[str]], choice: random.Random) -> str:
    """Return a sentence with each {slot} filled by a random word of that kind, capitalised if the slot is."""

    def fill(slot: re.Match[str]) -> str:
        word = choice.choice(words[slot[1].lower()])
        return word[0].upper() + word[1:] if slot[1][0].isupper() else word

    return re.sub(r"\{(\w+)\}", fill, sentence)


def _write_listing(
    words: dict[str, list[str]], choice: random.Random, *, names_it: bool, shore: bool, company: bool
) -> tuple[str, str]:
    """Return a listing's title and description."""

    def say(kind: str) -> str:
        return fill_in(choice.choice(words[kind]), words, choice)

    odds = {
        "claim": 0.6 if names_it else 0,
        "mention": 0.45,
        "place": 0.7,
        "shore": 0.6 if shore else 0,
        "company": 1 if company else 0,
    }
    kinds = ["filler"]
    kinds += [kind for kind, chance in odds.items() if choice.random() < chance]
    kinds += ["filler"] * choice.randint(0, 2)
    title = say("title_claim" if names_it and choice.random() < 0.4 else "title_plain")
    return title, " ".join(map(say, kinds))
