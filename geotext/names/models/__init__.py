"""Tree ensembles and logistic regression, as the name methods use them."""
