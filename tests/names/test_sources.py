"""Telling the kinds of text in a corpus apart."""

import pandas as pd
import pytest

import geotext
from geotext.names.detection.parts import divide
from geotext.text.indexed import IndexedCorpus


def sizes(*tables):
    """Return the settlement and the size of each part of one table."""
    indexed = IndexedCorpus.of(geotext.read(pd.concat(tables, ignore_index=True), text="text"))
    return [(part.settlement, len(part.documents)) for part in divide(indexed)]


def test_one_kind_of_text_in_one_town_is_one_part(towns):
    assert sizes(towns[0]) == [(0, 1500)]


def test_each_kind_of_text_in_each_town_is_a_part(towns, complaints):
    assert sizes(*towns, complaints) == [(0, 6000), (0, 1500), (1, 1100)]


@pytest.mark.parametrize("header", ["source", "Platform", "data_origin"])
def test_a_column_tells_sources_apart(towns, complaints, header):
    unsigned = towns[0].drop(columns="author")
    assert sizes(unsigned.assign(**{header: "a"}), complaints.assign(**{header: "b"})) == [(0, 6000), (0, 1500)]


def test_files_are_parted_only_if_their_words_differ(towns, complaints, tmp_path):
    listings = towns[0].drop(columns="author")
    tables = {"may.csv": listings[:700], "june.csv": listings[700:], "reports.csv": complaints}
    for name, table in tables.items():
        table.to_csv(tmp_path / name, index=False)
    parts = divide(IndexedCorpus.of(geotext.read([tmp_path / name for name in tables])))
    assert [part.documents[[0, -1]].tolist() for part in parts] == [[1500, 7499], [0, 1499]]


def test_a_few_texts_of_another_kind_are_read_with_the_rest(towns, complaints):
    assert sizes(towns[0], complaints[:60]) == [(0, 1560)]


def test_no_real_corpus_of_one_place_and_kind_is_divided(real_data):
    files = [*real_data.glob("cities/*/listings.csv.gz"), *real_data.glob("texts/*/texts.csv.gz")]
    assert len(files) > 30
    assert [file.parent.name for file in files if len(divide(IndexedCorpus.of(geotext.read(file)))) > 1] == []
