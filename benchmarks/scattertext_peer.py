"""Every area of New York, beside Scattertext's scores for the same areas: python -m benchmarks.scattertext_peer

Scattertext 0.2.2 pins a scipy that has no build for this Python, so install it without its dependencies:

    pip install --no-deps scattertext && pip install spacy statsmodels flashtext six tqdm

Both start from the texts in memory and each text's area, and score words and phrases for every area. Scattertext gets
its fastest tokeniser, and gives log-odds with a prior for each area against the rest.
"""

import time
from functools import partial

import pandas as pd
import scattertext

import geotext
from benchmarks import real_data

_COLUMN = "neighbourhood"


def by_scattertext(table: pd.DataFrame) -> None:
    start = time.perf_counter()
    parsed = table.assign(parsed=table["text"].map(scattertext.whitespace_nlp_with_sentences))
    corpus = scattertext.CorpusFromParsedDocuments(parsed, category_col=_COLUMN, parsed_col="parsed").build()
    corpus = corpus.remove_infrequent_words(4)  # as geotext leaves out what fewer than five use
    counts = corpus.get_term_freq_df("")
    total = counts.sum(axis=1)
    prior = scattertext.LogOddsRatioInformativeDirichletPrior(total, 10, "class-size")
    for area in corpus.get_categories():
        prior.get_scores(counts[area], total - counts[area])
    print(f"Scattertext, reusing one table of counts: {time.perf_counter() - start:.1f} s")
    built = time.perf_counter()
    for area in corpus.get_categories():
        corpus.get_scaled_f_scores(area)
    print(f"  and get_scaled_f_scores for each area: {time.perf_counter() - built:.1f} s more")


def main() -> None:
    corpus = real_data.read("new-york")
    table = corpus.with_attributes(corpus.to_frame())[["text", _COLUMN]]
    print(f"{len(table):,} texts in {table[_COLUMN].nunique()} areas")
    by_scattertext(table)
    for label, place_names in (("without place names, which it must first find", False), ("with place names", True)):
        describe = partial(geotext.describe_areas, corpus, area_column=_COLUMN, place_names=place_names)
        print(f"geotext, {label}: {real_data.best_time(describe, 3):.1f} s")


if __name__ == "__main__":
    main()
