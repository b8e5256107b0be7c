import os

import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from geotext.classify import wordnet
from geotext.classify.features import GROUPS, FeatureCounts
from geotext.classify.knowledge import Concepts
from geotext.classify.preprocessing import TokenisedPosts


def posts(*texts):
    return TokenisedPosts.of(pd.Series(texts))


def test_the_papers_preparation():
    assert posts("OMG the 2 cars weren''t parked http://t.co/x ppl").paper_tokens()[0][:4] == ["oh", "god", "D", "car"]
    assert posts("ppl crashed, see www.example.org").paper_tokens() == [["people", "crash", "see", "URL"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Crash on I-90 friday afternoon, right lane blocked",
            {"I-90": "LOC", "friday afternoon": "TIME", "lane": "LOC"},
        ),
        ("é fire near Cedar St at 5:30pm", {"Cedar St": "LOC", "5:30pm": "TIME"}),
        ("We flew to London on Aug 3rd, 2014", {"London": "LOC", "Aug 3rd, 2014": "DATE"}),
        ("c u 2moro or 2nite", {"2moro": "DATE", "2nite": "TIME"}),
        ("you may march, I sat in the sun", {}),
    ],
)
def test_mentions(text, expected):
    assert {piece: tag for piece, tag in posts(text).split_at_mentions(0) if tag} == expected


@given(st.text(st.characters(exclude_characters="'", exclude_categories=["Cs"]), max_size=40))
@example("WWW.")
@example("see https://a.example/1 or\u00a0www.b.example")
def test_marking_loses_no_text(text):
    whole = f"{text} at 5pm in the park {text}"
    assert "".join(piece for piece, _ in posts(whole).split_at_mentions(0)) == whole


def test_each_group_has_its_own_features():
    concepts = [Concepts(["road", "road"], ["Transport"])]
    found = {}
    for group in GROUPS:
        features = FeatureCounts.of(posts("Crash on Cedar St tonight!!"), group, concepts)
        found[group] = dict(zip(features.names, features.counts.toarray()[0], strict=True))
    assert found["Baseline"].items() >= {"crash cedar": 1, "count:!": 2, "count:capitals": 3}.items()
    assert found["+ALL"].items() >= {"LOC TIME": 1, "count:places": 1, "type:road": 2, "category:Transport": 1}.items()
    assert "cedar" not in found["+LOC"]
    assert len({tuple(features) for features in found.values()}) == 10


def test_wordnet():
    if (source := wordnet.find()) is None:
        (pytest.fail if os.environ.get("GEOTEXT_REQUIRE_ALL") else pytest.skip)(wordnet.MISSING)
    (found,) = source.look_up(["Two trucks and a car, and the infantry"])
    assert found.types.count("motor_vehicle.n.01") == 2
    assert {"noun.artifact", "military.n.01"} <= set(found.categories)
