import os
from functools import partial

from geotext import parallel


def test_work_in_processes_comes_back_in_order(monkeypatch):
    monkeypatch.setenv("GEOTEXT_WORKERS", "2")
    pid, *squares = parallel.in_processes([os.getpid, *(partial(pow, n, 2) for n in range(9))])
    assert pid != os.getpid()
    assert squares == [n**2 for n in range(9)]
