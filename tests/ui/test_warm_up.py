"""The other pages' kernels are compiled behind the first map, and only on a first launch."""

import subprocess
import threading
from types import SimpleNamespace

import pytest

from geotext.resources import PACKAGE
from geotext.ui.server import warm_up


@pytest.mark.parametrize("had_to_compile", [True, False])
def test_the_process_starts_after_the_first_map_if_that_had_to_compile(view, monkeypatch, had_to_compile):
    started = []
    monkeypatch.setattr(warm_up, "first_map_is_shown", threading.Event())
    (server := threading.Thread(target=warm_up.after_the_first_map, daemon=True)).start()
    server.join(0.05)
    assert server.is_alive()
    with monkeypatch.context() as patch:
        patch.setattr(warm_up, "_had_to_compile", lambda: had_to_compile)
        patch.setattr(
            warm_up, "subprocess", SimpleNamespace(run=lambda *given, **named: started.append((given, named)))
        )
        view("overview")
        server.join(60)
    assert len(started) == had_to_compile
    for (command,), options in started:
        script = "import geotext; print(geotext.__file__)"
        found = subprocess.check_output([*command[:-2], "-S", "-E", "-c", script], cwd=options["cwd"], text=True)
        assert found.startswith(str(PACKAGE))
        subprocess.run(command, **options | {"check": True})
