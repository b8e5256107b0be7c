"""Messages that arrive late, or cross on their way, change nothing of what a page ends up showing."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PATIENCE_MS, Server, boxes_at_rest, choose, map_of, settle


class Connection:
    """A page's WebSocket, whose messages from the server can be held back."""

    def __init__(self, page):
        self.page, self.held = page, None
        page.route_web_socket("ws://127.0.0.1:*/**", self._connect)

    def _connect(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(self._receive)

    def _receive(self, message):
        if self.held is None:
            self.socket.send(message)
        else:
            self.held.append(message)

    def hold(self):
        self.held, self.seen = [], 0

    def wait_for(self, content):
        """Wait for the next message with this content to be held back."""
        for _ in range(PATIENCE_MS // 50):
            while self.seen < len(self.held):
                self.seen += 1
                if content in self.held[self.seen - 1]:
                    return
            self.page.wait_for_timeout(50)
        raise TimeoutError(content)

    def release(self):
        while self.held:
            self.socket.send(self.held.pop(0))
        self.held = None


@pytest.mark.parametrize(("second_action", "goes_back"), [("Add a missed name", False), ("Undo", True)])
def test_an_action_follows_a_verdict_whose_answer_is_still_on_its_way(page, tmp_path, second_action, goes_back):
    connection = Connection(page)
    with Server(tmp_path / "late") as server:
        page.goto(f"{server.url}/review")
        boxes_at_rest(page, map_of(page).locator(".legend"))
        settle(page)
        name, address = page.locator(".heading").inner_text(), page.url
        connection.hold()
        for button in ("A neighbourhood", second_action):
            page.get_by_role("button", name=button).first.click()
            connection.wait_for(b"Exclude it")  # the end of a card
        connection.release()
        expect(page.get_by_text("Undone") if goes_back else page.get_by_label("As people write it")).to_be_visible()
        settle(page)
        assert (page.locator(".heading").inner_text() == name) == goes_back
        assert (page.url == address) == goes_back


def test_a_filter_follows_a_change_of_corpus_whose_answer_is_still_on_its_way(page, server):
    connection = Connection(page)
    page.goto(f"{server.url}/terms?corpus=example-tarnholm")
    boxes_at_rest(page, map_of(page).locator(".leaflet-container"))
    settle(page)
    connection.hold()
    page.get_by_role("combobox", name="Corpus").click()
    page.get_by_role("option", name="Saltmere").first.click()
    connection.wait_for(b"corpus=example-saltmere")
    page.get_by_role("button", name="Narrow").click()
    choose(page, "By a column", "room_type")
    connection.wait_for(b"column=room_type")
    connection.release()
    expect(page.get_by_label("With the value")).to_be_attached()
    settle(page)
    assert "corpus=example-saltmere" in page.url
    assert "column=room_type" in page.url
