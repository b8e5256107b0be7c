import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

import pytest

import geotext
from geotext.classify.knowledge import Concepts
from geotext.workspace.reply_cache import ReplyCache

ROOT = "http://dbpedia.org/resource/"


class Handler(BaseHTTPRequestHandler):
    """Spotlight, and a SPARQL server that cuts its answers at four rows."""

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.server.asked.append((time.monotonic(), form))
        status, headers, reply = self.server.failures.pop() if self.server.failures else 200, {}, {}
        if self.path == "/rest/annotate":
            status = status if "text" in form and self.headers["Accept"] == "application/json" else 400
            words = re.findall(r"[A-Z]\S+", form.get("text", [""])[0])
            things = [{"@URI": ROOT + word, "@types": "DBpedia:Place" * (word != "Fire")} for word in words]
            reply = {"Resources": things} if things else {}
        elif self.path == "/sparql":
            uris = re.findall(rf"<({ROOT}[^>]+)>", form["query"][0])
            rows = [{"s": {"value": u}, "c": {"value": f"{ROOT}Category:{u[28:]}{i}"}} for u in uris for i in (1, 2)]
            headers, reply = {"X-SPARQL-MaxRows": "4"} if len(rows) > 4 else {}, {"results": {"bindings": rows[:4]}}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.asked, served.failures, served.url = [], [], f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=(0.01,)).start()
        yield served
        served.shutdown()


def source(server, catalogue, sparql="sparql"):
    return geotext.DBpedia(
        f"{server.url}/rest", f"{server.url}/{sparql}", ReplyCache(catalogue.workspace), per_second=100
    )


def test_answers_are_whole_paced_and_kept(server, catalogue):
    texts = ["Fire in Leeds", " ", "nothing", "York Bath Hull York", "Odd>}"]
    server.failures.append(429)
    began = time.monotonic()
    found = source(server, catalogue).look_up(texts)
    assert found[0] == Concepts(["DBpedia:Place"], ["Fire1", "Fire2", "Leeds1", "Leeds2"])
    assert found[1] == found[2] == Concepts([], [])
    assert sorted(found[3].categories) == ["Bath1", "Bath2", "Hull1", "Hull2", "York1", "York1", "York2", "York2"]
    assert not any("Odd" in form.get("query", [""])[0] for _, form in server.asked)
    assert server.asked[-1][0] - began >= (len(server.asked) - 1) / 100
    server.asked.clear()
    assert source(server, catalogue).look_up(texts) == found
    assert server.asked == []
    assert b"nothing" not in (catalogue.workspace.path / "kept/answers.sqlite").read_bytes()


def test_a_failing_server_is_one_message(server, catalogue):
    server.failures.append(500)
    with pytest.raises(geotext.GeotextError, match="answered 500"):
        source(server, catalogue).look_up(["Leeds"])
    with pytest.raises(geotext.GeotextError, match="did not answer as DBpedia does"):
        source(server, catalogue, "elsewhere").look_up(["Leeds"])
    with pytest.raises(geotext.GeotextError, match="http"):
        geotext.DBpedia("dbpedia", server.url)
