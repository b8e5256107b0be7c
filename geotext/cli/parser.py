"""The commands and their options."""

import argparse
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.version import __version__
from geotext.views.figure_options import AUTOMATIC, DEFAULT_DPI, INSETS, SIZES_MM, WHOLE

_SOURCE = "the name of a stored corpus, or a file"


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be {least} or more")
        return int(text)

    return whole_number


def date(text: str) -> datetime:
    """Return an ISO date or time. argparse uses this function's name in its message."""
    return datetime.fromisoformat(text).replace(tzinfo=None)


def _add_date_order(options: argparse._ActionsContainer) -> None:
    options.add_argument("--day-first", action="store_const", const=True, help="05/01/2024 is in January")
    options.add_argument(
        "--month-first", dest="day_first", action="store_const", const=False, help="05/01/2024 is in May"
    )


def _reading() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    group = parser.add_argument_group(
        "reading a file", 'A column goes by its name or its number from 1; "" says that there is none.'
    )
    group.add_argument("--text", action="append", metavar="COLUMN", help="a column of text; repeat for several")
    for role, meaning in (
        ("lat", "latitude, or northing"),
        ("lon", "longitude, or easting"),
        ("position", "both in one column, such as WKT"),
        ("id", "each document's id"),
        ("time", "its date or time"),
        ("author", "who wrote it"),
        ("label", "its class"),
        ("group", "its group, such as a city"),
    ):
        group.add_argument(f"--{role}", metavar="COLUMN", help=meaning)
    group.add_argument("--crs", help="the positions' coordinate system, such as EPSG:26918")
    group.add_argument("--boundary", metavar="FILE", help="set aside what is more than 1 km outside these polygons")
    group.add_argument(
        "--reference", dest="references", action="append", metavar="FILE", help="a list of names; repeat for several"
    )
    group.add_argument(
        "--context", action="append", metavar="FILE", help="water, parks or streets to draw on maps; repeat for several"
    )
    group.add_argument("--places", metavar="FILE", help="a file of ids and positions to join")
    group.add_argument("--encoding", help="such as windows-1252")
    group.add_argument("--separator", help="one character, or the word tab")
    group.add_argument("--layer", help="the sheet of a workbook, or the layer of a GeoPackage")
    group.add_argument("--header-row", type=int, metavar="N", help="the row that holds the headers, or 0 for none")
    _add_date_order(group)
    group.add_argument(
        "--swap", action=argparse.BooleanOptionalAction, help="exchange latitude and longitude, or keep them as written"
    )
    group.add_argument(
        "--trust-positions", action="store_const", const=True, help="also map far-off and default-looking positions"
    )
    return parser


def _narrowing() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    group = parser.add_argument_group("narrowing the corpus")
    group.add_argument(
        "--where", action="append", metavar="COLUMN=VALUE", help="only rows with this value; repeat for more values"
    )
    group.add_argument("--within", metavar="FILE", help="only documents inside these polygons")
    group.add_argument("--by", metavar="AUTHOR", help="only this author's documents")
    group.add_argument("--since", type=date, metavar="DATE", help="only documents from this date on")
    group.add_argument("--before", type=date, metavar="DATE", help="only documents before this date")
    return parser


def _add_places(analysis: Callable[[str, str, str], argparse.ArgumentParser]) -> None:
    """Add the commands on what people say about each area."""
    describe = analysis("describe", "places:describe", "write the words that set each area apart")
    describe.add_argument(
        "--table",
        choices=["words", "less", "landmarks", "alike", "areas"],
        help="what is said more (the default), what is said less, nearby landmarks, similar areas, or each area's size",
    )
    describe.add_argument("--between", nargs=2, metavar="AREA", help="set two areas side by side instead")
    themes = analysis("themes", "places:themes", "write each area's share of authors who use each theme")
    themes.add_argument("--save", action="store_true", help="store the given themes with the corpus")
    associate = analysis("associate", "places:associate", "write the words, themes and names that go with a number")
    associate.add_argument("number", metavar="COLUMN", help="a numeric column of the polygons or of the documents")
    names = analysis("area-names", "places:area_names", "write a tidy table of area, name and period")
    names.add_argument("--period", choices=["all", "year", "quarter", "month", "source"], default="all")
    names.add_argument("--median", metavar="COLUMN", help="add a numeric column's median, overall and among claimants")
    for command in (describe, themes, associate, names):
        areas = command.add_mutually_exclusive_group()
        areas.add_argument(
            "--areas", metavar="FILE", help="polygons, or the title of a stored list; the found names by default"
        )
        areas.add_argument("--area-column", metavar="COLUMN", help="make an area of each value of this column")
        command.set_defaults(hold=None, place_names=False)
    for command in (describe, associate):
        command.add_argument("--hold", metavar="COLUMN", help="compare only authors who are alike in this column")
        command.add_argument("--place-names", action="store_true", help="count the names of places as words")
    for command in (themes, associate):
        command.add_argument(
            "--theme",
            action="append",
            metavar="NAME=WORDS",
            help='such as "Quiet=quiet,calm"; repeat for several. The stored themes by default',
        )


def build_parser() -> argparse.ArgumentParser:
    """Return the parser of every command. Each sets a `handler`, as "module:function" within this package."""
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument(
        "--workspace",
        metavar="FOLDER",
        default=argparse.SUPPRESS,
        help="where corpora and decisions are stored (or GEOTEXT_WORKSPACE)",
    )
    parser = argparse.ArgumentParser(
        "geotext",
        parents=[common],
        description="What a city's words say about its places. With no command, opens the dashboard.",
    )
    parser.add_argument("--version", action="version", version=f"geotext {__version__}")
    parser.set_defaults(handler="serve:serve", port=None, no_browser=False, share=False, public=None, address=None)
    commands = parser.add_subparsers(metavar="COMMAND")
    reading, narrowing = _reading(), _narrowing()

    def command(
        name: str,
        handler: str,
        summary: str,
        *parents: argparse.ArgumentParser,
        within: argparse._SubParsersAction[argparse.ArgumentParser] = commands,
    ) -> argparse.ArgumentParser:
        added = within.add_parser(
            name, parents=[common, *parents], help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        added.set_defaults(handler=handler)
        return added

    def analysis(
        name: str, handler: str, summary: str, out: str = "a .csv, .parquet, .geojson or .gpkg file"
    ) -> argparse.ArgumentParser:
        added = command(name, handler, summary, reading, narrowing)
        added.add_argument("source", metavar="SOURCE", help=_SOURCE)
        added.add_argument("--out", type=Path, required=True, metavar="FILE", help=out)
        return added

    serve = command("serve", "serve:serve", "open the dashboard")
    serve.add_argument("--port", type=_at_least(1), metavar="N", help="8501, or the next free one, by default")
    serve.add_argument("--no-browser", action="store_true", help="do not open a browser")
    serve.add_argument("--share", action="store_true", help="open it to the network, for the holders of links")
    serve.add_argument("--public", metavar="NAME", help="share it, and let anyone with no link view this corpus")
    serve.add_argument("--address", metavar="IP", help="where a shared server listens; everywhere by default")

    store = command("import", "corpora:store", "store files as a corpus", reading)
    store.add_argument("files", nargs="+", metavar="FILE")
    store.add_argument("--name", required=True, help="what to call it")
    store.add_argument(
        "--replace",
        action="store_true",
        help="replace a corpus of that name without asking; its decisions, links, boundary, lists and context are kept",
    )
    store.add_argument("--append", action="store_true", help="add to the corpus of that name the rows that it lacks")
    store.add_argument("--fresh", action="store_true", help="keep none of the old boundary, name lists and context")
    store.add_argument("--revoke-links", action="store_true", help="end the links to the corpus that is replaced")
    command("list", "corpora:list_corpora", "list the corpora")
    command("remove", "corpora:remove", "remove a stored corpus, keeping its decisions").add_argument(
        "name", metavar="NAME"
    )
    export = analysis("export", "corpora:export", "write the documents as read")
    export.add_argument("--all-columns", action="store_true", help="add each row's source and the file's other columns")
    export.add_argument(
        "--set-aside", action="store_true", help="write the rows that could not be used instead, with the reasons"
    )

    terms = analysis("terms", "analyses:terms", "write each term's spatial statistics")
    terms.add_argument(
        "--min-count",
        type=_at_least(1),
        metavar="N",
        help="the fewest documents that a term needs; by default this follows the corpus's size",
    )
    terms.add_argument(
        "--paper",
        action="store_true",
        help="the filters of McKenzie et al.: 50 uses (or --min-count), 4 standard deviations, 3 characters",
    )
    terms.add_argument("--border", action="store_true", help="apply border correction to Ripley's L")

    names = analysis("names", "analyses:names", "write the ranked neighbourhood names, with footprints")
    names.add_argument("--names", metavar="FILE", help="draw footprints for this list of names, and rank nothing")
    names.add_argument("--method", choices=["default", "paper"], default="default")
    names.add_argument(
        "--shape",
        choices=["outer", "core", "band", "exclusive", "point"],
        default="outer",
        help="the outer footprint, its core, its uncertain edge, its area that overlaps no other, or its label's point",
    )
    names.add_argument(
        "--min-score",
        type=float,
        metavar="S",
        help="write every candidate from this score; by default a CSV has them all, and other formats those on the map",
    )

    label = analysis("label", "analyses:label", "write the rows of a file with what people call each position")
    label.add_argument("points", metavar="POINTS", help="a file with positions, or a stored corpus")
    label.add_argument("--points-lat", metavar="COLUMN", help="its latitude, or northing")
    label.add_argument("--points-lon", metavar="COLUMN", help="its longitude, or easting")
    label.add_argument("--points-crs", metavar="CRS", help="its coordinate system, such as EPSG:26918")

    official = analysis("official", "analyses:official", "set people's names against a list's polygons")
    official.add_argument(
        "--list", metavar="TITLE", help="which of the corpus's lists; the first with polygons by default"
    )
    official.add_argument("--by-name", action="store_true", help="a row per found name, not per polygon")

    _add_places(analysis)

    compare = analysis(
        "compare", "analyses:compare", "write how each name changed between two corpora, or two periods of one"
    )
    compare.add_argument("later", nargs="?", metavar="SOURCE", help="the later corpus")
    compare.add_argument("--at", type=date, metavar="DATE", help="divide one corpus at this date instead")
    compare.add_argument(
        "--keep-order", action="store_true", help="take the first SOURCE as before, even if its dates are later"
    )

    time = analysis("time", "analyses:time", "write each word's pattern and sinusoid through time")
    time.add_argument("--method", choices=["default", "sin-mean", "sin-median"], default="default")
    time.add_argument("--window", type=float, metavar="DAYS", help="by default this follows the corpus's density")

    for distributed in (terms, names, time):
        distributed.add_argument("--scheduler", metavar="ADDRESS", help="work on this Dask cluster")

    def asking(name: str, summary: str) -> argparse.ArgumentParser:
        added = analysis(name, f"prediction:{name}", summary)
        added.add_argument("texts", metavar="TEXTS", help="a file with a column of text, or a stored corpus")
        added.add_argument("--texts-column", action="append", metavar="COLUMN", help="its text; repeat for several")
        added.add_argument("--texts-id", metavar="COLUMN", help="its ids")
        return added

    asking("locate", "write where each text is likely to be from").add_argument(
        "--method", choices=["default", "lda", "rcs", "dcs"], default="default"
    )
    classify = asking("classify", "write each text's class, as a labelled corpus teaches it")
    classify.add_argument("--also", action="append", default=[], metavar="SOURCE", help="learn from this corpus too")
    classify.add_argument("--no-adapt", action="store_true", help="do not adapt to TEXTS themselves")
    command("fetch", "downloads:fetch_wordnet", "download a knowledge source").add_argument("what", choices=["wordnet"])
    analysis("topics", "prediction:topics", "write how geo-indicative each topic is").add_argument(
        "--kind", choices=["topics", "regions", "directions", "words"], default="topics", help="what to describe"
    )

    report = analysis("report", "report:report", "write the standalone report", "an .html file")
    report.add_argument("--summary", metavar="TEXT", help="your own words; those written on the Share page by default")
    report.add_argument("--excerpts", action="store_true", help="quote a few sentences for each name and term")
    figure = analysis(
        "map",
        "figures:draw",
        "draw the map of names, or of a term",
        ".png, .pdf or .svg; for a term, also .tif, .gpkg or .geojson",
    )
    figure.add_argument("--term", help="draw this word or phrase's density")
    figure.add_argument(
        "--exact", action="store_true", help="also draw each text's position, and what fewer than five authors write"
    )
    figure.add_argument("--extent", default=WHOLE, help="whole, middle, or WEST,SOUTH,EAST,NORTH in degrees")
    figure.add_argument(
        "--size",
        default=AUTOMATIC,
        help=f"{', '.join(SIZES_MM)}, or millimetres such as 180x120; by default it follows the city's shape",
    )
    figure.add_argument("--dpi", type=int, default=DEFAULT_DPI, help="dots an inch; %(default)s by default")
    figure.add_argument("--inset", choices=INSETS, default=AUTOMATIC, help="show a crowded centre again, larger")
    figure.add_argument(
        "--min-score",
        type=float,
        default=MIN_MAP_SCORE,
        metavar="S",
        help="draw the names from this score; %(default)s by default",
    )
    for titled in (report, figure):
        titled.add_argument("--title", metavar="TEXT")
        titled.add_argument("--credit", metavar="TEXT", help="where the texts are from")

    linking = commands.add_parser("links", help="make, list or revoke links").add_subparsers(
        metavar="ACTION", required=True
    )
    link = command("add", "links:add_link", "make a link to a corpus", within=linking)
    link.add_argument("name", metavar="NAME")
    link.add_argument("--role", choices=["viewer", "reviewer", "owner"], default="viewer")
    link.add_argument("--to", default="", metavar="PERSON", help="who it is for; a reviewer decides under this name")
    link.add_argument("--excerpts", action="store_true", help="let a viewer see excerpts and exact points")
    command("list", "links:list_links", "list the links", within=linking)
    command("revoke", "links:revoke_link", "revoke a link", within=linking).add_argument("link", metavar="ID")

    experiments = commands.add_parser("evaluate", help="rerun a paper's experiment").add_subparsers(
        metavar="EXPERIMENT", required=True
    )

    def experiment(name: str, authors: str, corpora: str) -> argparse.ArgumentParser:
        added = command(
            name, f"experiments:{name}", f"the experiment of {authors}", reading, narrowing, within=experiments
        )
        added.add_argument("sources", nargs="+", metavar="SOURCE", help=corpora)
        added.add_argument("--out", type=Path, metavar="FOLDER", help="also write every table there, as CSV")
        return added

    experiment(
        "names", "McKenzie et al.", "corpora with name lists; the first trains the model that the others test"
    ).add_argument(
        "--splits", type=_at_least(1), default=100, metavar="N", help="half splits; the paper's 100 by default"
    )
    geotagging = experiment("time", "Han et al.", "corpora with dates and positions")
    geotagging.add_argument(
        "--places-from", metavar="NAME", help="a column, the title of a list of polygons, or the word grid"
    )
    geotagging.add_argument("--cell", type=float, metavar="METRES", help="the width of the grid's cells")
    geotagging.add_argument(
        "--at", type=date, metavar="DATE", help="test from this date on; by default the last quarter of the texts"
    )

    experiment("locate", "Abbasi and Alesheikh", "corpora with positions")
    transfer = experiment("classify", "Schulz et al.", "labelled corpora, a city each; or one whose groups are cities")
    transfer.add_argument("--quick", action="store_true", help="three feature groups and two learners, across cities")
    transfer.add_argument(
        "--spotlight", metavar="URL", help="use DBpedia, and send every text to this Spotlight server"
    )
    transfer.add_argument("--sparql", metavar="URL", help="DBpedia's SPARQL address, for categories")
    transfer.add_argument("--confidence", type=float, metavar="C", help="Spotlight's, from 0 to 1; 0.5 by default")
    for learning in (classify, transfer):
        learning.add_argument(
            "--embeddings",
            action="store_true",
            help="also use a language model, for English only; downloads 90 MB once",
        )

    exchanges = commands.add_parser("annotations", help="export or import reviewers' decisions").add_subparsers(
        metavar="ACTION", required=True
    )
    for action, summary in (
        ("export", "write a corpus's decisions to a file"),
        ("import", "add a file's decisions to a corpus"),
    ):
        exchange = command(action, f"decisions:{action}_decisions", summary, within=exchanges)
        exchange.add_argument("name", metavar="NAME")
        exchange.add_argument("file", type=Path, metavar="FILE")
        if action == "import":
            _add_date_order(exchange)
    return parser
