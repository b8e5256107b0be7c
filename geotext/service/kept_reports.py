"""Keeps a corpus's last report, for as long as nothing changes that could show in it."""

import hashlib
from collections.abc import Callable
from datetime import date

import pandas as pd

from geotext.service.view import View
from geotext.workspace import result_store


def get(view: View, settings: object, make: Callable[[], bytes]) -> bytes:
    """Return the report that was last made with these settings, or else a new one.

    A report draws on decisions, themes, shared columns and whatever results the owner has opened. So any change to the
    workspace's database, or to the corpus's kept results, ends it.
    """
    workspace, fingerprint = view.dataset.workspace, view.dataset.fingerprint
    if workspace is None:
        return make()
    key = result_store.ReportKey(view.name)
    state = hashlib.sha256(repr((view.digest, workspace.digest(), date.today(), settings)).encode()).hexdigest()
    before = result_store.stamps(workspace, fingerprint)
    kept = result_store.read(workspace, fingerprint, key)
    if kept and kept["report"].at[0, "state"] == state and set(kept["results"]["stamp"]) == before:
        return bytes(kept["report"].at[0, "html"])
    html = make()
    # Making it adds results. One that another process has written meanwhile may be missing from it.
    after = result_store.stamps(workspace, fingerprint)
    if after - before <= result_store.written_here:
        tables = {
            "report": pd.DataFrame({"state": [state], "html": [html]}),
            "results": pd.DataFrame({"stamp": [*after]}),
        }
        result_store.write(workspace, fingerprint, key, tables)
    return html
