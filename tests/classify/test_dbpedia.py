import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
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
        if status == "hang":
            self.rfile.read()  # until the client gives up
            return
        if status == "wait":
            status, headers = 503, {"Retry-After": "1"}
        elif self.path.startswith("/old"):
            status, headers = 301, {"Location": self.server.moved_to + self.path.removeprefix("/old")}
        elif self.path == "/rest/annotate":
            is_valid = "\0" not in form.get("text", ["\0"])[0] and self.headers["Accept"] == "application/json"
            status = status if is_valid else 400
            words = re.findall(r"[A-Z]\S+", form.get("text", [""])[0])
            things = [{"@URI": ROOT + word, "@types": "DBpedia:Place" * (word != "Fire")} for word in words]
            reply = {"Resources": things} if things else {}
        elif self.path == "/sparql":
            uris = re.findall(rf"<({ROOT}[^>]+)>", form["query"][0])
            rows = [{"s": {"value": u}, "c": {"value": f"{ROOT}Category:{u[28:]}{i}"}} for u in uris for i in (1, 2)]
            headers, reply = {"X-SPARQL-MaxRows": "4"} if len(rows) > 4 else {}, {"results": {"bindings": rows[:4]}}
            if self.server.is_overworked:
                headers, reply = {"X-SQL-State": "S1TAT"}, {"results": {"bindings": rows[:1]}}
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
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.asked, served.failures, served.url = [], [], f"http://127.0.0.1:{served.server_port}"
        served.moved_to, served.is_overworked = "", False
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


LEEDS = Concepts(["DBpedia:Place"], ["Leeds1", "Leeds2"])


def test_a_refused_post_blocks_no_other(server, catalogue):
    for _ in range(2):
        asked = source(server, catalogue)
        assert asked.look_up(["York\0", "Leeds"]) == [Concepts([], []), LEEDS]
        assert asked.refused == ["York\0"]
    with pytest.raises(geotext.GeotextError, match="refused every post"):
        source(server, catalogue).look_up(["York\0"])


def test_a_server_that_hangs_is_asked_again(server):
    asked = geotext.DBpedia(f"{server.url}/rest", f"{server.url}/sparql", per_second=100, timeout_s=0.5)
    server.failures += ["hang"]
    assert asked.look_up(["Leeds"]) == [LEEDS]
    server.failures += ["hang"] * 4
    with pytest.raises(geotext.GeotextError, match="cannot be reached"):
        asked.look_up(["York"])
    assert not server.failures


def test_a_busy_server_gets_the_time_that_it_asks_for(server, catalogue):
    server.failures.append("wait")
    assert source(server, catalogue).look_up(["Leeds"]) == [LEEDS]
    assert server.asked[1][0] - server.asked[0][0] >= 1


def test_a_partial_reply_is_not_kept(server, catalogue):
    server.is_overworked = True
    with pytest.raises(geotext.GeotextError, match="only in part"):
        source(server, catalogue).look_up(["Leeds", "York"])
    server.is_overworked = False
    assert source(server, catalogue).look_up(["Leeds"]) == [LEEDS]


def test_a_redirect_keeps_the_form_but_takes_it_to_no_other_host(server):
    moved = geotext.DBpedia(f"{server.url}/old/rest", f"{server.url}/old/sparql", per_second=100)
    assert moved.look_up(["Leeds"]) == [LEEDS]
    server.moved_to = f"http://localhost:{server.server_port}"
    with pytest.raises(geotext.GeotextError, match="has moved to"):
        moved.look_up(["York"])


def test_answers_are_kept_by_all_that_they_depend_on(server):
    answers, rest, sparql = {}, f"{server.url}/rest", f"{server.url}/sparql"
    sources = [geotext.DBpedia(rest, sparql, answers, 100, confidence) for confidence in (0.5, 0.8)]
    for own in sources:
        own.look_up(["nothing"])
    assert [form["confidence"] for _, form in server.asked] == [["0.5"], ["0.8"]]
    sources += [geotext.DBpedia(f"{rest}/de", sparql), geotext.DBpedia(rest, f"{sparql}/de")]
    assert len({own.key for own in sources}) == 4
