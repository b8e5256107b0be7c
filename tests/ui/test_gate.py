"""A request from another origin never reaches Streamlit, which would ask a web service about it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from geotext.ui.server.gate import Gate


@pytest.mark.parametrize(
    ("kind", "path"),
    [("websocket", "/_stcore/stream"), ("http", "/_stcore/upload_file/a/b"), ("http", "/_stcore/health")],
)
@pytest.mark.parametrize(
    "origin", ["http://localhost:8501", "http://localhost:8502", "http://localhost:8501.example.org", "null", ""]
)
def test_only_the_same_origin_passes(kind, path, origin):
    reached = []

    async def streamlit(scope, receive, send):
        reached.append(scope["path"])

    async def ignore(message):
        pass

    headers = [(b"host", b"localhost:8501"), (b"origin", origin.encode())]
    scope = {"type": kind, "path": path, "headers": headers, "client": ("127.0.0.1", 50000)}
    with ThreadPoolExecutor(1) as pool:  # the browser tests may have left a loop running in this thread
        pool.submit(asyncio.run, Gate(streamlit)(scope, None, ignore)).result()
    assert reached == ([path] if origin == "http://localhost:8501" else [])
