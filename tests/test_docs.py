"""The manual's examples run, and its links lead somewhere."""

import argparse
import inspect
import re
import shlex

import geopandas as gpd
import pytest

import geotext
from docs import build_reference
from geotext.cli.parser import build_parser
from geotext.resources import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")]


def blocks(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))


def test_every_command_and_option_is_documented():
    def words(parser):
        for action in parser._actions:
            yield from (option for option in action.option_strings if option.startswith("--"))
            if isinstance(action, argparse._SubParsersAction):
                for command in action.choices.values():
                    yield command.prog
                    yield from words(command)

    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert [word for word in words(build_parser()) if word not in manual] == []


def test_the_reference_is_what_the_docstrings_say():
    assert build_reference.FILE.read_text(encoding="utf-8") == build_reference.render(), (
        "python -m docs.build_reference"
    )


@pytest.mark.parametrize("name", sorted(set(geotext.__all__) - {"GeotextError"}))
def test_each_export_has_an_example_and_describes_its_parameters(name):
    exported = getattr(geotext, name)
    assert ">>>" in exported.__doc__
    if name not in ("Corpus", "StoredCorpus"):  # which `read` and `load` make
        described = re.findall(r"^(\w+(?:, \w+)*)\n {4}", inspect.getdoc(exported), re.MULTILINE)
        assert set(inspect.signature(exported).parameters) <= set(", ".join(described).split(", "))


def test_the_python_manual_runs(small_fits, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks(ROOT / "docs/python.md", "python"), scope := {})
    assert "Fenwick" in set(scope["names"]["term"])
    assert all(len(scope[table]) for table in ("forest", "geotagging", "errors", "transfer"))
    assert "Two districts" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/walkthrough.md"])
def test_the_commands_run(page, saltmere, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saltmere.corpus.to_frame().head(800).to_csv("listings.csv.gz", index=False)
    for line in re.findall(r"^geotext (.*)", blocks(ROOT / page, "sh"), re.MULTILINE):
        assert run(*shlex.split(line)).error is None
    assert gpd.read_file("neighbourhoods.gpkg").geometry.notna().sum() > 5


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_parse(page):
    for line in re.findall(r"^geotext (.*)", blocks(page, "sh"), re.MULTILINE):
        assert build_parser().parse_args(shlex.split(line)).handler
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
