from geotext.ui.review import all_candidates, disputes, drawn_outlines, history, one_at_a_time, retraining
from geotext.ui.widgets import header, layout

results = header.show("Is it a neighbourhood?")
layout.tabs(
    results,
    {
        "One at a time": one_at_a_time.show,
        "All candidates": all_candidates.show,
        "Disputes": disputes.show,
        "Outlines": drawn_outlines.show,
        "Retrain": retraining.show,
        "History": history.show,
    },
)
