import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import Server, boxes_at_rest, choose, map_of, middle, settle


def upload(page, server, path, name):
    page.goto(f"{server.url}/load")
    page.locator("input[type=file]").first.set_input_files(path)
    load(page, name)


def load(page, name):
    page.get_by_label("Name this corpus").fill(name)
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("button", name="Load and find its names").click()
    expect(page.get_by_role("heading", name="What people call their city")).to_be_visible()


def click_label(page, name):
    settle(page)
    page.mouse.click(*middle(boxes_at_rest(page, map_of(page).locator(".name", has_text=name))[0]))


def explore_term(page, term):
    page.get_by_role("link", name="Terms").click()
    expect(map_of(page).locator(".legend")).to_contain_text("all other texts")
    settle(page)
    page.locator(".st-key-term input").fill(term)
    page.get_by_role("option", name=term, exact=True).click()
    page.keyboard.press("Escape")
    expect(page.locator(".lead")).to_contain_text(f"{term} belongs to one area")
    expect(map_of(page).locator(".legend")).to_contain_text(term)
    expect(map_of(page).locator("canvas[data-points]")).to_have_count(2)
    expect(page.locator(".js-plotly-plot")).to_contain_text("Ripley's L")
    expect(page.locator(".sentence mark").first).to_contain_text(term, ignore_case=True)
    page.get_by_text("Density", exact=True).click()
    expect(map_of(page).locator(".legend")).to_contain_text("Texts per km²")


def test_the_example_city(page, server):
    page.goto(f"{server.url}/?corpus=example-saltmere")
    expect(page.get_by_text("An invented example")).to_be_visible()
    click_label(page, "Quillmoor")
    expect(page.locator(".share").first).to_contain_text("Quillmoor")
    explore_term(page, "Dunmarrow")
    page.reload()
    expect(map_of(page).locator(".legend")).to_contain_text("Dunmarrow: over")
    map_of(page).locator(".leaflet-container").click()
    expect(page.get_by_text("Most typical within")).to_be_visible()
    page.get_by_role("link", name="Names").click()
    expect(map_of(page).locator(".name", has_text="Fenwick")).to_be_visible()
    settle(page)
    page.locator(".dvn-scroller").click(position={"x": 40, "y": 55})
    expect(map_of(page).locator(".legend")).to_contain_text("outer edge")
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".lead")).to_contain_text("officially called Saint Aldric")
    page.get_by_role("tab", name="From the past").click()
    expect(page.locator(".lead").first).to_contain_text("1 new")


def test_washington_from_file_to_map(page, server, real_data):
    upload(page, server, real_data / "cities/washington-dc/listings.csv.gz", "washington")
    labels = map_of(page).locator(".name")
    expect(labels.filter(has_text="Petworth")).to_be_visible()
    boxes = boxes_at_rest(page, labels)
    assert len(boxes) > 25
    for i, a in enumerate(boxes):
        assert not any(
            all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in (("x", "width"), ("y", "height")))
            for b in boxes[:i]
        )
    map_of(page).get_by_role("button", name="Zoom in").click()
    expect(labels.nth(len(boxes))).to_be_attached()
    explore_term(page, "Brookland")


def test_the_page_asks_about_an_ambiguous_file(page, server, inputs):
    page.goto(f"{server.url}/load")
    page.locator("input[type=file]").first.set_input_files(inputs / "swapped.csv")
    expect(page.get_by_role("status").filter(has_text="look swapped")).to_be_visible()
    page.get_by_label("Your answer").click()
    page.get_by_role("option", name="Exchange them").click()
    expect(page.get_by_text("40 texts can be loaded")).to_be_visible()
    expect(map_of(page).locator("canvas[data-points='40']")).to_have_count(2)


def test_every_answer_about_a_file_can_be_changed(page, server, tmp_path):
    rows = {"text": ["A bakery by the wharf", "A lamp is out"], "date": ["05/01/2024", "06/02/2024"]}
    with pd.ExcelWriter(file := tmp_path / "two.xlsx") as book:
        pd.DataFrame(rows).to_excel(book, sheet_name="First", index=False)
        pd.DataFrame(rows).head(1).to_excel(book, sheet_name="Second", index=False)
    page.goto(f"{server.url}/load")
    page.locator("input[type=file]").first.set_input_files(file)
    for question, answer in (("several sheets", "First"), ("day-first", "The day comes first")):
        expect(page.get_by_role("status").filter(has_text=question)).to_be_visible()
        settle(page)
        choose(page, "Your answer", answer)
    expect(page.get_by_text("read as 5 January 2024 to 6 February 2024")).to_be_visible()
    expect(page.get_by_text("Sheet or layer: First")).to_be_visible()
    settle(page)
    page.get_by_text("Correct how it is read").click()
    settle(page)
    choose(page, "Dates such as", "The month comes first")
    expect(page.get_by_text("read as 1 May 2024 to 2 June 2024")).to_be_visible()
    settle(page)
    choose(page, "Sheet or layer", "Second")
    expect(page.get_by_text("1 text can be loaded. None has a position")).to_be_visible()
    settle(page)
    page.get_by_role("spinbutton", name="Header row").fill("0")
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 texts can be loaded")).to_be_visible()
    settle(page)
    page.get_by_role("combobox", name="Latitude", exact=True).click()
    page.keyboard.type("2")
    page.get_by_role("option", name="2", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("Choose “Latitude” and “Longitude”")
    assert "--" not in page.get_by_role("alert").inner_text()


def test_awkward_text_stays_text(page, server, inputs, tmp_path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    # A term's symbols must be in a text for it to reach the map's legend.
    extra = b"1,Also {{ 6*7 }}{#<> here,38.9,-77.03,2024-03-01\n"
    (file := tmp_path / "awkward.csv").write_bytes((inputs / "awkward-text.csv").read_bytes() + extra)
    upload(page, server, file, "{{ 6*7 }} **<b>x")
    page.goto(page.url.replace("/?", "/terms?") + "&term=steps&term=bold&term=%7B%7B+6*7+%7D%7D%7B%23%3C%3E")
    expect(page.locator(".sentences").first).to_contain_text("{#3} with {{ 6*7 }} steps")
    expect(page.locator(".sentences").nth(1)).to_contain_text("**bold** :red[red] $5 to $9")
    expect(map_of(page).locator(".legend")).to_contain_text("{{ 6*7 }}{#<>")
    assert not [url for url in requests if "view.png" in url]


def test_decisions_by_keyboard_survive_a_reload_and_a_killed_server(page, tmp_path):
    def press(key, confirmation):
        settle(page)
        name = page.locator(".heading").inner_text()
        page.keyboard.press(key)
        expect(page.get_by_text(confirmation.format(name))).to_be_visible()
        return name

    with Server(tmp_path / "reviewed") as server:
        page.goto(f"{server.url}/review")
        expect(map_of(page).locator(".legend")).to_be_visible()
        accepted = press("a", "Saved: accepted {}.")
        map_of(page).locator(".leaflet-container").click(position={"x": 200, "y": 100})
        expect(page.get_by_role("button", name="where I clicked")).to_be_visible()
        rejected = press("2", "Saved: rejected {} (street).")
        merged = press("m", "Saved: merged {} into")
        press("s", "Saved: skipped {}.")
        press("a", "Saved: accepted {}.")
        press("u", "Undone: accepted")
        page.reload()
        expect(page.get_by_text("3 decided")).to_be_visible()
    with Server(tmp_path / "reviewed") as server:
        page.goto(f"{server.url}/review?tab=History")
        expect(page.locator(".lead")).to_contain_text("There are 6.")
        for said in (
            f"accepted {accepted}",
            f"rejected {rejected} (street)",
            f"merged {merged} into",
            "skipped",
            "undid",
        ):
            expect(page.get_by_role("gridcell", name=said, include_hidden=True).first).to_be_attached()


def test_keys_work_after_every_action_and_the_reviewers_name_outlasts_a_reload(page, tmp_path):
    def skips(name=None):
        settle(page)
        name = name or page.locator(".heading").inner_text()
        expect(page.locator(".heading")).to_have_text(name)
        page.keyboard.press("s")
        expect(page.get_by_text(f"Saved: skipped {name}.")).to_be_visible()
        settle(page)

    def go_to(name, choose):
        page.get_by_label("Go to").fill(name)
        choose(page.get_by_role("option", name=name, exact=True))
        expect(page.locator(".heading")).to_have_text(name)
        settle(page)

    def enter(label, typed):
        page.get_by_label(label).fill(typed)
        page.keyboard.press("Enter")

    with Server(tmp_path / "keys") as server:
        page.goto(f"{server.url}/review")
        expect(map_of(page).locator(".legend")).to_be_visible()
        enter("Your name", "A resident")
        skips()
        page.get_by_role("tab", name="Disputes").click()
        expect(page.get_by_text("No name has been judged")).to_be_visible()
        page.reload()
        page.get_by_role("tab", name="One at a time").click()
        expect(page.get_by_label("Your name")).to_have_value("A resident")
        go_to("Ropery", lambda option: option.click())
        skips("Ropery")
        go_to("Quillmoor", lambda option: (option.wait_for(), page.keyboard.press("Enter")))
        enter("Note", "a note")
        skips("Quillmoor")
        for waiting in (0, 1):
            page.get_by_text("Second opinions").click()
            expect(page.locator(".heading")).to_have_count(waiting)
        skips()
        page.get_by_role("button", name="Add a missed name").click()
        settle(page)  # opening the form runs the page
        enter("As people write it", "the Gasworks")
        skips("Gasworks")
        go_to("Tanner Hill", lambda option: option.click())
        page.get_by_role("button", name="Split").click()
        page.get_by_role("button", name="Split it off").click()
        expect(page.get_by_text("Saved: split off")).to_be_visible()
        settle(page)
        page.keyboard.press("n")
        expect(page.get_by_label("Show it as")).to_be_focused()
        page.keyboard.type("Tanneries\n")
        skips("Tanneries")
        page.get_by_role("tab", name="History").click()
        expect(page.get_by_role("gridcell", name="A resident", include_hidden=True)).to_have_count(9)


def test_a_words_map_steps_and_plays(page, server):
    page.goto(f"{server.url}/time?corpus=example-saltmere&word=funfair")
    expect(page.locator(".lead")).to_contain_text("different places at different times")
    settle(page)
    caption = map_of(page).locator(".player b")
    for button in ("Later", "Play"):
        before = caption.inner_text()
        map_of(page).get_by_role("button", name=button).click()
        expect(caption).not_to_have_text(before)
