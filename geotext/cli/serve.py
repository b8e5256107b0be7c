"""Starts the dashboard."""

import os
from argparse import Namespace

from streamlit.web import cli

from geotext.errors import InputError
from geotext.resources import ROOT


def serve(arguments: Namespace) -> None:
    """Run the dashboard until it is interrupted."""
    if workspace := getattr(arguments, "workspace", None):
        os.environ["GEOTEXT_WORKSPACE"] = workspace
    if arguments.port and arguments.port > 65535:
        raise InputError("A port is a number from 1 to 65535.")
    shared = arguments.share or arguments.public is not None
    if arguments.address and not shared:
        raise InputError("--address goes with --share or --public.")
    if arguments.public is not None:
        from geotext.cli import sources  # slow to import

        if arguments.public not in sources.catalogue(arguments).table().index:
            raise InputError(f"There is no stored corpus named {arguments.public!r}.")
    os.environ.update(GEOTEXT_SHARE="1" if shared else "", GEOTEXT_PUBLIC=arguments.public or "")
    # Also in .streamlit/config.toml, but as flags no other Streamlit setting on the machine can undo them.
    address = arguments.address or ("0.0.0.0" if shared else "127.0.0.1")
    flags = [f"--server.address={address}", "--browser.gatherUsageStats=false"]
    if arguments.port:
        flags.append(f"--server.port={arguments.port}")
    if arguments.no_browser or shared:
        flags.append("--server.headless=true")
    if shared:
        # Streamlit's welcome would ask a web service for this machine's address, and offer one that admits nobody.
        flags += ["--logger.hideWelcomeMessage=true", "--client.showErrorDetails=none"]
    cli.main(["run", str(ROOT / "app.py"), *flags], prog_name="streamlit")
