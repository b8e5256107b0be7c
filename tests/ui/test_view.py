"""A page, its address, its captions and its downloads are all of one view."""

import re
from dataclasses import replace

import geopandas as gpd
import pandas as pd
import pytest
import rasterio
from matplotlib.figure import Figure

import geotext
from geotext.service.access import Access, Role

CITY = {"corpus": "city"}
ROOMS = CITY | {"column": "room_type", "values": "Private room"}
SUFFIX = "-room_type-is-Private-room"


@pytest.fixture
def texts(catalogue, saltmere):
    """The rows of a stored corpus named "city". Eight homes in one place have a star, and no room has."""
    table = saltmere.corpus.to_frame().join(saltmere.corpus.attributes).head(1200)
    homes = table[table["room_type"] == "Entire home"].drop_duplicates("author")
    table.loc[homes.nlargest(8, "latitude").index, "text"] += " ★ zeppelin"
    catalogue.store("city", replace(geotext.read(table, text="text"), references=saltmere.corpus.references))
    return table


@pytest.fixture
def scope(texts):
    return f"Narrowed to {(texts['room_type'] == 'Private room').sum()} of 1,200 texts: room_type is Private room."


@pytest.fixture
def captions(monkeypatch):
    """The words round each figure that has been saved."""
    saved, save = [], Figure.savefig

    def note(figure, *arguments, **options):
        saved.append([text.get_text() for text in figure.texts])
        save(figure, *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", note)
    return saved


def address(page):
    return {name: value if isinstance(value, str) else "|".join(value) for name, value in page.app.query_params.items()}


def names_in(report):
    """The report's table of names, as each one's number of authors."""
    rows = re.findall(r'<tr><td><a [^>]*><bdi>(.*?)</bdi>.*?"figure">([\d,]+)', report, re.DOTALL)
    return {name: int(authors.replace(",", "")) for name, authors in rows}


def reject(run, tmp_path, name):
    pd.DataFrame({"action": ["reject"], "term": name}).to_csv(file := tmp_path / "decisions.csv", index=False)
    assert run("annotations", "import", "city", file).error is None


def test_the_banner_says_what_the_filter_is_and_takes_it_off(view, scope):
    page = view("overview", CITY).set("By a column", "room_type").set("With the value", ["Private room"])
    assert page.texts("notice") == [scope]
    assert address(page) == ROOMS
    page.click("Show the whole corpus")
    assert not page.texts("notice")
    assert page.texts("lead")[0].startswith("In 1,200 texts")
    assert address(page) == CITY


def test_another_corpus_opens_whole(view, scope):
    page = view("terms", ROOMS | {"since": "2024-01-01", "spot": "-31.4,-21.7"}).set("Corpus", "example-saltmere")
    assert address(page) == {"corpus": "example-saltmere"}
    assert not page.texts("notice")
    assert page.widget("By a column").value is page.widget("From").value is None


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"column": "colour", "values": "red"}, "no column 'colour'"),
        ({"column": "room_type", "values": "Castle"}, "No document is left"),
        ({"values": "Private room"}, "no column"),
        ({"area": "Atlantis"}, "“Atlantis”, which is not an area"),
        ({"author": "nobody"}, "No document is left"),
        ({"since": "last week"}, "not a date"),
        ({"since": "2025-01-01", "until": "2024-01-01"}, "No document is left"),
        ({"until": "9999-12-31"}, "not a date from 1700 to 2200"),
        ({"since": "0001-01-01"}, "not a date from 1700 to 2200"),
    ],
)
def test_a_filter_that_cannot_be_applied_stops_the_page(view, texts, parameters, message):
    page = view("terms", CITY | parameters)
    assert message in page.texts("notice problem")[0]
    assert not (page.texts("lead") or page.downloads or page.layers)
    assert page.click("Show the whole corpus").texts("lead")
    assert address(page) == CITY


def test_an_address_with_a_filter_and_a_missing_corpus_says_so(view, texts):
    page = view("terms", ROOMS | {"corpus": "gone"})
    assert page.texts("notice") == ["There is no corpus named “gone” for you here, so this is another one."]
    assert address(page) == CITY


def test_a_report_is_never_older_than_the_decisions(view, texts, run, tmp_path):
    page = view("share", CITY).click("Make the report")
    first, second, *_ = names_in(page.download("report.html").read().decode())
    reject(run, tmp_path, first)
    # The button is still on the page, which has not run again.
    assert next(iter(names_in(page.download("report.html").read().decode()))) == second
    assert "report.html" not in page.run().downloads


@pytest.mark.parametrize(
    ("label", "value"),
    [("Your summary", "Read this"), ("Quote a few sentences for each name and word", True), ("To", "2025-06-01")],
)
def test_a_report_is_withdrawn_when_a_choice_changes(view, texts, label, value):
    page = view("share", ROOMS).click("Make the report")
    assert f"report{SUFFIX}.html" in page.downloads
    page.set(label, pd.Timestamp(value).date() if label == "To" else value)
    assert not [file for file in page.downloads if file.endswith(".html")]


def test_a_narrowed_page_says_so_in_its_report_and_figures(view, scope, captions):
    share = view("share", ROOMS).click("Make the report")
    assert scope in share.download(f"report{SUFFIX}.html").read().decode()
    share.download(f"names{SUFFIX}.png")
    view("names", ROOMS).download(f"names{SUFFIX}.pdf")
    view("terms", ROOMS).download(f"term{SUFFIX}.png")
    assert [scope in words for words in captions] == [True] * 4
    view("names", CITY).download("names.png")
    assert "Narrowed" not in " ".join(captions[-1])


def test_commands_and_python_say_so_too(run, scope, captions, tmp_path):
    where, report = ("city", "--where", "room_type=Private room", "--out"), tmp_path / "report.html"
    assert run("map", *where, tmp_path / "names.png").error is None
    assert run("map", "--term", "room", *where, tmp_path / "term.png").error is None
    assert run("report", *where, report).error is None
    assert scope in report.read_text(encoding="utf-8")
    rooms, stored = geotext.Narrowing(column="room_type", values=("Private room",)), geotext.load("city")
    for number, narrowed in enumerate((stored.narrow(rooms), stored.corpus.narrow(rooms))):
        geotext.write_report(narrowed, report := tmp_path / f"{number}.html")
        assert scope in report.read_text(encoding="utf-8")
    assert [scope in words for words in captions] == [True] * 5


def test_what_is_passed_on_does_not_name_the_author_that_it_is_narrowed_to(view, texts, captions):
    author = texts["author"].mode()[0]
    page = view("terms", CITY | {"author": author, "term": "the"})
    assert f"by the author {author}" in page.texts("notice")[0]
    page.download("term-by-one-author.png")
    assert captions[0][1].endswith("texts: by one author.")
    page = view("terms", CITY | {"column": "author", "values": author, "term": "the"})
    page.download("term-author-is-withheld.png")
    assert captions[1][1].endswith("texts: author is withheld.")


@pytest.mark.parametrize(
    ("name", "tab"),
    [
        ("overview", ""),
        ("terms", ""),
        ("names", ""),
        ("names", "Against your lists"),
        ("names", "Who is left out"),
        ("review", "All candidates"),
        ("compare", ""),
        ("time", ""),
        ("locate", ""),
        ("share", ""),
    ],
)
def test_a_narrowed_download_has_the_filter_in_its_name(view, texts, name, tab):
    page = view(name, CITY | {"column": "room_type", "values": "Entire home"} | ({"tab": tab} if tab else {}))
    assert page.downloads
    assert [file for file in page.downloads if "-room_type-is-Entire-home." not in file] == []


def test_a_download_that_the_filter_does_not_touch_is_not_named_after_it(view, texts):
    assert list(view("review", ROOMS | {"tab": "History"}).downloads) == ["decisions.csv"]
    assert list(view("load", ROOMS).downloads) == ["corpora.csv"]


@pytest.mark.filterwarnings("ignore:.*non conformant file extension")
@pytest.mark.parametrize("style", ["Points", "Share of local authors"])
def test_every_compared_term_is_in_the_downloads_under_its_name(view, texts, style):
    asked = ["Fenwick", "Ropery", "Quillmoor"]
    page = view("terms", CITY | {"term": asked, "show": style})
    for file in ("term.geojson", "term.gpkg"):
        assert gpd.read_file(page.download(file))["term"].unique().tolist() == asked
    with rasterio.open(page.download("term.tif")) as raster:
        assert [description.partition(":")[0] for description in raster.descriptions] == asked
        assert len({band.tobytes() for band in raster.read()}) == 3


def test_the_address_of_review_opens_on_the_same_name(view, texts):
    page = view("review", CITY)
    first = page.texts("heading")
    opened_on = address(page)
    assert page.set("Go to", "Quillmoor").texts("heading") == ["Quillmoor"] != first
    assert view("review", address(page), Access(Role.REVIEWER, "city", name="A")).texts("heading") == ["Quillmoor"]
    view("review", opened_on).click("A neighbourhood")
    assert view("review", opened_on).texts("heading") == first


def test_removing_a_corpus_leaves_the_view_of_another(view, texts, catalogue):
    for name in ("spare", "newest"):
        catalogue.store(name, geotext.read(texts.head(50), text="text"))
    page = view("load", ROOMS).set("Manage", "spare").click("Remove it")
    assert "Removed spare." in page.texts("notice")
    assert address(page) == ROOMS
    assert address(page.set("Manage", "city").click("Remove it")) == {}


def test_authors_of_a_name_is_one_number_everywhere(view, texts, run, tmp_path):
    overview = view("overview", CITY)
    authors = pd.read_csv(overview.download("names.csv")).set_index("term")["authors"]
    assert authors.is_monotonic_decreasing
    assert authors["Quillmoor"] == texts.loc[texts["text"].str.contains("quillmoor", case=False), "author"].nunique()
    leaders = ", ".join(authors.index[:3])
    assert overview.texts("lead")[0].endswith(f"led by {leaders}.")
    assert run("names", "city", "--out", tmp_path / "names.csv").error is None
    for table in (
        pd.read_csv(view("names", CITY).download("neighbourhoods.csv")),
        pd.read_csv(view("review", CITY | {"tab": "All candidates"}).download("candidates.csv")),
        pd.read_csv(tmp_path / "names.csv"),
        geotext.find_names(geotext.load("city")),
    ):
        assert table.set_index("term")["authors"][authors.index].to_dict() == authors.to_dict()
    for name in ("names", "review"):
        assert f"Used by {authors['Quillmoor']} authors" in view(name, CITY | {"name": "quillmoor"}).text
    report = view("share", CITY).click("Make the report").download("report.html").read().decode()
    listed = names_in(report)
    assert listed == authors[list(listed)].to_dict()
    assert f"The names most used are {leaders}." in re.sub("</?bdi>", "", report)
    assert ", ".join(list(listed)[:3]) == leaders


def test_a_symbol_finds_the_texts_that_have_it(view, texts):
    page = view("terms", CITY | {"term": "★"})
    assert "its 8 authors" in page.texts("lead")[0]
    assert page.texts("sentences")[0].count("★") >= 1
    assert "is not used in any text" in view("terms", CITY | {"term": "☂"}).texts("lead")[0]


@pytest.mark.parametrize(("name", "parameter"), [("terms", "term"), ("time", "word"), ("overview", "near")])
def test_a_word_outside_the_filter_says_so(view, texts, name, parameter):
    page = view(name, ROOMS | {parameter: "zeppelin"})
    assert "in the texts that you have narrowed to" in page.text
    assert "not used" not in page.click("Show the whole corpus").text


@pytest.mark.parametrize("name", ["review", "names"])
def test_a_name_outside_the_filter_says_so(view, texts, name):
    page = view(name, CITY | {"area": "Old Wharf (Official districts)", "name": "quillmoor"})
    assert page.texts("heading") != ["Quillmoor"]
    assert "“quillmoor”, which is not a name in the texts that you have narrowed to" in page.text
