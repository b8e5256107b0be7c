"""The two downloads, from a server that refuses, hangs or answers in part."""

import contextlib
import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import nltk
import pytest

import geotext
from geotext.classify import embeddings, wordnet

INDEX = """<nltk_data><packages><package id="wordnet" subdir="corpora" url="https://data.invalid/wordnet.zip"
size="1000" unzipped_size="1000" checksum="0" unzip="0"/></packages><collections/></nltk_data>"""
FAULTS = ("refuses", "hangs", "answers in part")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        if self.server.fault == "hangs":
            with contextlib.suppress(OSError):
                self.rfile.read()  # until the client gives up
            return
        self.send_response(403 if self.server.fault == "refuses" else 200)
        self.send_header("Content-Length", "1000")
        self.send_header("ETag", '"0"')
        self.send_header("X-Repo-Commit", embeddings._REVISION)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(b"{")

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture(params=FAULTS)
def server(request, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.fault, served.paths, served.url = request.param, [], f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=(0.01,)).start()
        yield served
        served.shutdown()


@pytest.mark.parametrize("fault", FAULTS)
def test_wordnet_fails_in_one_message_and_leaves_no_part(fault, monkeypatch, tmp_path):
    """NLTK refuses addresses on loopback, so the replies are made in memory."""
    asked = []

    def reply(url, timeout):
        asked.append(url)
        if url.endswith(".xml"):
            return io.BytesIO(INDEX.encode())
        if fault == "answers in part":
            return io.BytesIO(b"PK")
        raise TimeoutError(timeout) if fault == "hangs" else ConnectionRefusedError

    monkeypatch.setattr("nltk.downloader.urlopen", reply)
    downloader = nltk.downloader.Downloader("https://data.invalid/index.xml", str(tmp_path))
    monkeypatch.setattr(nltk, "download", downloader.download)
    with pytest.raises(geotext.GeotextError, match="could not be downloaded"):
        wordnet.fetch()
    assert asked[-1].endswith("wordnet.zip")
    assert not list(tmp_path.rglob("wordnet.zip"))


def test_the_language_model_fails_in_one_message_and_leaves_no_part(server, monkeypatch, tmp_path):
    hub = pytest.importorskip("huggingface_hub")
    download = hub.hf_hub_download
    monkeypatch.setattr(
        hub,
        "hf_hub_download",
        lambda *arguments, **options: download(*arguments, **options, endpoint=server.url, cache_dir=tmp_path),
    )
    for timeout in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        monkeypatch.setattr(hub.constants, timeout, 0.2)
    monkeypatch.setattr(hub.file_download, "_ETAG_RETRY_TIMEOUT", 0.2, raising=False)
    monkeypatch.setattr("time.sleep", lambda _: None)
    with pytest.raises(geotext.GeotextError, match="cannot be loaded"):
        embeddings._load.__wrapped__(None)
    assert embeddings._REVISION in server.paths[0]
    assert not list(tmp_path.rglob("tokenizer.json"))
