"""Words in time: is a word local always, in season, or once?

Start at `words.words_in_time`, `series.word_series` and `experiment.evaluate_geotagging`. The default method is in
`spread`, `sinusoids`, `periodicity` and `patterns`, and that of Han et al. (2016) in `paper`.
"""
