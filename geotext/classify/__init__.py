"""Classifying posts, so that a model trained in one city works in another.

Start at `prediction.classify_texts`, `estimator.PostClassifier` and `experiment.evaluate_transfer`. The default method
is in `default`. The semantic abstraction of Schulz, Guckelsberger and Janssen is in `posts`, `features` and `learners`.
"""
