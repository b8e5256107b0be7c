import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from geotext.progress import report
from geotext.service import jobs
from geotext.service.access import OWNER
from geotext.service.lru import LruCache


def test_a_job_is_shared_reports_progress_and_can_be_stopped():
    started, go_on = threading.Event(), threading.Event()

    def work():
        report("Counting", 0.5)
        started.set()
        go_on.wait(30)
        report(done=0.9)

    job = jobs.start("key", work)
    started.wait(30)
    assert jobs.start("key", work) is job
    assert (job.step, job.done) == ("Counting", 0.5)
    job.cancel(OWNER)
    go_on.set()
    with pytest.raises(CancelledError):
        job.future.result(30)
    assert jobs.start("key", lambda: 7).future.result(30) == 7


def test_a_value_is_computed_once_for_all_who_ask():
    cache, calls = LruCache(2), []

    def compute():
        threading.Event().wait(0.05)
        calls.append(1)
        return len(calls)

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda _: cache.get("key", compute), range(6))) == {1}
    cache.get("second", int)
    cache.get("third", int)
    assert cache.get("key", compute) == 2
