from geotext.ui import context, reviewing, teamwork

study = context.header("Is it a neighbourhood?")
context.tabs(
    study,
    {
        "One at a time": reviewing.one_at_a_time,
        "All candidates": reviewing.all_candidates,
        "Disputes": teamwork.disputes,
        "Retrain": teamwork.retraining,
        "History": teamwork.history,
    },
)
