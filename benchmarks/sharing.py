"""Many people on one shared server: python -m benchmarks.sharing

Each is a client of Streamlit's own protocol. Twenty browsers on the server's cores would measure the browsers.
"""

import html
import http.client
import random
import re
import statistics
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.typing import Subprotocol

from benchmarks import real_data
from benchmarks.browser import SHARE, Server
from geotext.service import links, preparing
from geotext.service.access import Role
from geotext.service.analyses import decisions, terms
from geotext.service.catalogue import Catalogue
from geotext.workspace.database import Workspace

NAME = "city"
PEOPLE, CLICKS, PAUSE_S = 20, 15, (2.0, 6.0)
REVIEWERS, DECISIONS = 5, 1_000


class Visitor:
    """One open tab. After each run of the page, `widgets` has its widgets' ids, and `shown` its text."""

    def __init__(self, server: Server, secret: str, page: str) -> None:
        door = http.client.HTTPConnection("127.0.0.1", server.port)
        door.request("POST", f"/{links.JOIN}", headers={"x-geotext-secret": secret})
        cookie = door.getresponse().headers["set-cookie"].partition(";")[0]
        self._page, self.widgets, self.shown = page, list[str](), ""
        self._socket = connect(
            f"ws://127.0.0.1:{server.port}/_stcore/stream",
            subprotocols=[Subprotocol("streamlit")],
            additional_headers={"Cookie": cookie},
            max_size=None,
            proxy=None,
        ).__enter__()  # until the server is killed
        self.run()

    def widget(self, key: str) -> WidgetState:
        return WidgetState(id=next(widget for widget in self.widgets if f"-{key}" in widget))

    def run(self, *changed: WidgetState) -> float:
        message, start = BackMsg(), time.perf_counter()
        message.rerun_script.page_name = self._page
        message.rerun_script.widget_states.widgets.extend(changed)
        self._socket.send(message.SerializeToString())
        self.widgets, self.shown = [], ""
        while not (answer := ForwardMsg.FromString(bytes(self._socket.recv(decode=False)))).HasField("script_finished"):
            element = answer.delta.new_element
            if element.HasField("exception"):
                raise RuntimeError(element.exception.message)
            self.widgets += filter(None, [element.button.id, element.multiselect.id])
            self.shown += html.unescape(element.html.body)
        return time.perf_counter() - start


def explore(catalogue: Catalogue) -> None:
    phrases = terms.suggestions(catalogue.open(NAME))

    def browse(seed: int) -> list[float]:
        visitor, chance, waits = visitors[seed], random.Random(seed), []
        for phrase in chance.sample(phrases, CLICKS):
            time.sleep(chance.uniform(*PAUSE_S))
            (chosen := visitor.widget("term")).string_array_value.data.append(phrase)
            waits.append(visitor.run(chosen))
            if phrase not in visitor.shown:
                raise RuntimeError(f"The page did not change to {phrase!r}.")
        return waits

    with Server(catalogue.workspace.path, SHARE) as server, ThreadPoolExecutor(PEOPLE) as pool:
        visitors, memory_mb = [], []
        for number in range(PEOPLE):
            visitors.append(
                Visitor(server, links.create(catalogue, NAME, Role.VIEWER, excerpts=number % 2 == 1), "terms")
            )
            time.sleep(15 * (number == 1))  # until the server has prepared its other views
            memory_mb.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
        waits = [wait for own in pool.map(browse, range(PEOPLE)) for wait in own]
        print(
            f"{PEOPLE} people, {len(waits)} term changes: median {statistics.median(waits):.2f} s, "
            f"95th percentile {statistics.quantiles(waits, n=20)[-1]:.2f} s. The server holds {memory_mb[1]:.0f} MB "
            f"for 2, {memory_mb[-1]:.0f} MB for {PEOPLE}, and at most {real_data.peak_mb(server.process.pid):.0f}."
        )


def decide(catalogue: Catalogue) -> None:
    secrets = {
        f"r{number}": links.create(catalogue, NAME, Role.REVIEWER, name=f"r{number}") for number in range(REVIEWERS)
    }
    confirmed: list[tuple[str, str]] = []

    def work(server: Server, reviewer: str, until: int, reached: threading.Event) -> None:
        with suppress(OSError, WebSocketException):
            visitor = Visitor(server, secrets[reviewer], "review")
            while True:
                # Mostly skips, which are stored like verdicts, since a thousand verdicts would empty the queue.
                (pressed := visitor.widget("skip" if random.random() < 0.9 else "accept")).trigger_value = True
                visitor.run(pressed)
                confirmed.extend((reviewer, term) for term in re.findall(r"Saved: \w+ (.*?)\.</div>", visitor.shown))
                if len(confirmed) >= until:
                    reached.set()

    for until in (DECISIONS // 3, 2 * DECISIONS // 3, DECISIONS):
        reached = threading.Event()
        with ThreadPoolExecutor(REVIEWERS) as pool, Server(catalogue.workspace.path, SHARE) as server:
            working = [pool.submit(work, server, reviewer, until, reached) for reviewer in secrets]
            while not reached.wait(1):
                next((job.result() for job in working if job.done()), None)
    stored = decisions.history(catalogue.open(NAME))
    lost = Counter(confirmed) - Counter(zip(stored["reviewer"], stored["term"], strict=True))
    print(f"Killed three times in mid-work: {len(confirmed)} confirmed, {len(stored)} stored, {lost.total()} lost.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        catalogue = Catalogue(Workspace.at(Path(folder)))
        catalogue.store(NAME, real_data.read("washington-dc"))
        preparing.main_results(catalogue.open(NAME))
        explore(catalogue)
        decide(catalogue)


if __name__ == "__main__":
    main()
