from collections import Counter

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import geotext
from geotext.text import ngrams
from geotext.text.stream import tokenise


def index_of(rows, **options):
    return ngrams.build(tokenise(pd.DataFrame({"text": rows})), **options)


@given(
    st.lists(st.lists(st.sampled_from(["aa", "bb", "cc", "Aa", "!"]), max_size=12), min_size=1, max_size=8),
    st.integers(1, 3),
    st.integers(1, 3),
)
def test_counts_equal_brute_force(documents, min_documents, min_uses):
    counts = [
        Counter(
            " ".join(words[i : i + n]).lower()
            for n in (1, 2, 3)
            for i in range(len(words) - n + 1)
            if "!" not in words[i : i + n]
        )
        for words in documents
    ]
    rows = {key: [count[key] for count in counts] for key in set().union(*counts)}
    expected = {key: row for key, row in rows.items() if sum(map(bool, row)) >= min_documents and sum(row) >= min_uses}
    index = index_of([" ".join(words) for words in documents], min_documents=min_documents, min_uses=min_uses)
    assert dict(zip(index.terms["key"], index.matrix.toarray().tolist(), strict=True)) == expected


def test_a_term_is_shown_in_its_commonest_spelling():
    terms = index_of(
        ["cote des neiges", "Côte-des-Neiges", "Côte-des-Neiges", "COTE DES NEIGES"], min_documents=4
    ).terms
    assert terms.set_index("key").at["cote des neiges", "term"] == "Côte-des-Neiges"


def test_japanese_gives_whole_words():
    assert "新宿駅" in set(index_of(["新宿駅から五分", "新宿駅の近く"], min_documents=2).terms["term"])


def test_the_papers_filters():
    rows = [f"the the the the the of word{i % 40} {'rare' * (i < 49)}" for i in range(2000)]
    kept = set(ngrams.paper_index(tokenise(pd.DataFrame({"text": rows}))).terms["key"])
    assert "word7" in kept
    assert not {"the", "of", "rare"} & kept


def test_the_papers_filters_keep_the_best_known_names(real_data):
    stream = tokenise(geotext.read(real_data / "cities/washington-dc/listings.csv.gz").texts)
    kept = set(ngrams.paper_index(stream).terms["key"])
    assert {"capitol hill", "georgetown"} <= kept
    assert "the" not in kept
