"""Starts the dashboard."""

import os
from argparse import Namespace

from streamlit.web import cli

from geotext.errors import InputError
from geotext.resources import ROOT


def serve(arguments: Namespace) -> None:
    if workspace := getattr(arguments, "workspace", None):
        os.environ["GEOTEXT_WORKSPACE"] = workspace
    if arguments.port and arguments.port > 65535:
        raise InputError("A port is a number from 1 to 65535.")
    # Also in .streamlit/config.toml, but as flags no other Streamlit setting on the machine can undo them.
    flags = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    flags += [f"--server.port={arguments.port}"] * bool(arguments.port) + [
        "--server.headless=true"
    ] * arguments.no_browser
    cli.main(["run", str(ROOT / "app.py"), *flags], prog_name="streamlit")
