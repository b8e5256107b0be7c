import os
import threading
import time
from concurrent.futures import CancelledError
from functools import partial

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from geotext import parallel, progress


def test_work_in_processes_comes_back_in_order(monkeypatch):
    monkeypatch.setenv("GEOTEXT_WORKERS", "2")
    pid, *squares = parallel.in_processes([os.getpid, *(partial(pow, n, 2) for n in range(9))])
    assert pid != os.getpid()
    assert squares == [n**2 for n in range(9)]


def test_work_meanwhile_stops_when_the_block_fails():
    def endless():
        while True:
            progress.report("Working")
            time.sleep(0.001)

    with pytest.raises(KeyError), parallel.meanwhile(endless) as future:
        raise KeyError
    assert future.done()
    with parallel.meanwhile(threading.get_ident) as future:
        pass
    assert future.result() != threading.get_ident()


def test_blas_gets_its_threads_back_only_when_the_last_block_ends():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before = threads()
        with parallel.one_blas_thread:
            with parallel.one_blas_thread:
                pass
            assert threads() == {1}
        assert threads() == before != {1}


def test_work_meanwhile_can_be_cancelled_while_it_is_waited_for():
    def cancel(*_):
        raise CancelledError

    def long_work():
        for _ in range(6_000):
            progress.report("Working")
            time.sleep(0.01)

    with pytest.raises(CancelledError), progress.listening(cancel), parallel.meanwhile(long_work) as future:
        pass
    assert isinstance(future.exception(), CancelledError)
