"""The figures that McKenzie et al. (2018) report, to set beside those of a rerun."""

# The models, named for the labels that they learn from.
COMMON = "common names"
SECONDARY = "common and secondary names"
RANDOM = "random labels"
OWN = "the city's own model"

# Table 3: the best F of each predictor alone, in the order of PREDICTORS.
PREDICTOR_F = (
    *(0.083, 0.047, 0.047, 0.047, 0.047, 0.050, 0.050, 0.050, 0.047, 0.047),
    *(0.099, 0.279, 0.405, 0.500, 0.548, 0.570, 0.587, 0.624, 0.633, 0.624),
    *(0.101, 0.047, 0.047, 0.144),
)
WASHINGTON = {
    COMMON: {"paper_f": 0.807, "paper_precision": 0.845, "paper_recall": 0.777},
    SECONDARY: {"paper_f": 0.872, "paper_precision": 0.863, "paper_recall": 0.882},
    RANDOM: {"paper_f": 0.047, "paper_precision": 0.063, "paper_recall": 0.037},
}
TRANSFER = {
    COMMON: {"paper_seattle_f": 0.671, "paper_montreal_f": 0.397},
    SECONDARY: {"paper_seattle_f": 0.733, "paper_montreal_f": 0.483},
    OWN: {"paper_seattle_f": 0.786, "paper_montreal_f": 0.655},
}

WHY_SPLIT_BY_NAME = (
    "The paper's split puts phrases of one name, such as “in Dupont” and “Dupont Circle”, on both sides, so the "
    "forest has seen the place that it is tested on. Split by name, it is tested only on names that are new to it."
)
WHY_THEY_DIFFER = (
    "The paper's figures come from craigslist advertisements, whose authors and positions differ from these texts', "
    "and its matches were made by hand. It also picked its threshold on the test halves, which flatters: F follows "
    "that protocol, and the unseen F picks the threshold from the training half alone."
)
