"""Takes the manual's pictures, of the invented city: python -m benchmarks.pictures"""

import io
import tempfile
from pathlib import Path

import pandas as pd
from PIL import Image

import geotext
from benchmarks.browser import Server, chromium, map_of, offline_page, settle
from geotext import cli
from geotext.resources import ROOT

VIEWS = {
    "overview": "",
    "review": "review",
    "terms": "terms?term=Fenwick+Market&show=Density",
    "time": "time?word=regatta",
    "locate": "locate?text=A+loft+in+Fenwick,+close+to+Whitlock+Station",
    "names": "names",
    "footprint": "names?name=fenwick",
    "places": "places",
    "compare": "compare",
    "topics": "locate?tab=Topics+and+directions",
    "classify": "classify",
    "paper": "names?method=The+paper's+forest",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, chromium() as browser:
        page = offline_page(browser)
        page.set_viewport_size({"width": 1280, "height": 930})

        def save(name: str) -> None:
            page.wait_for_timeout(3000)
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            picture.quantize(256, Image.Quantize.FASTOCTREE).save(ROOT / f"docs/pictures/{name}.png", optimize=True)

        for name, address in VIEWS.items():
            page.goto(f"{server.url}/{address}")
            map_of(page).locator(".legend").first.wait_for()
            settle(page)
            save(name)
        page.goto(f"{server.url}/names?tab=Your+own+names")
        page.locator("textarea").fill("Fenwick\nQuillmoor\nOld Wharf\nWesterholm")
        page.keyboard.press("Control+Enter")
        map_of(page).locator(".name").first.wait_for()
        save("own-names")
        page.goto(f"{server.url}/classify?tab=The+paper's+experiment")
        page.get_by_test_id("stDataFrame").first.wait_for()
        settle(page)
        save("abstraction")
        geotext.write_report(geotext.load("example-saltmere", workspace=folder), report := Path(folder, "report.html"))
        page.goto(report.as_uri())
        page.get_by_label("Search").fill("Fenwick")
        page.keyboard.press("Enter")
        save("report")
        page.goto(f"{server.url}/load")
        geotext.load("example-saltmere", workspace=folder).corpus.to_frame().to_csv(
            file := Path(folder, "saltmere.csv"), index=False
        )
        page.locator("input[type=file]").first.set_input_files(file)
        page.get_by_text("can be loaded").wait_for()
        save("load")
        towns = [geotext.load(f"example-{own}", workspace=folder).corpus.to_frame() for own in ("saltmere", "tarnholm")]
        pd.concat(towns).drop(columns="id").to_csv(both := Path(folder, "towns.csv"), index=False)
        for source, name in (("example-saltmere", "figure"), (str(both), "towns")):
            options = ("--dpi=110", "--credit=An invented example", f"--workspace={folder}")
            cli.main(["map", source, *options, f"--out={ROOT}/docs/pictures/{name}.png"])


if __name__ == "__main__":
    main()
