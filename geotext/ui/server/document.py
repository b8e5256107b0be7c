"""The HTML that every page starts from: Streamlit's own, with the dashboard's styles and scripts.

As elements of a page they would arrive after its menu, and miss a quick first tap.
"""

from functools import cache
from pathlib import Path

from starlette.responses import HTMLResponse
from starlette.types import Receive, Scope, Send
from streamlit.file_util import get_static_dir

_SCRIPTS = ("history.js", "term_picker.js", "phone.js", "ended_link.js")


def is_page(scope: Scope, path: str) -> bool:
    """Return whether a request is for a page, such as `/terms`, and not for a file or a service."""
    return scope["type"] == "http" and (path == "/" or path[1:].isalpha()) and scope["method"] == "GET"


async def serve(scope: Scope, receive: Receive, send: Send) -> None:
    """Send the HTML, as an ASGI application."""
    await HTMLResponse(_html(), headers={"Cache-Control": "no-cache"})(scope, receive, send)


@cache
def _html() -> str:
    def read(name: str) -> str:
        return Path(__file__).with_name(name).read_text(encoding="utf-8")

    own = f"<style>{read('page.css')}</style>" + "".join(f"<script>{read(name)}</script>" for name in _SCRIPTS)
    return Path(get_static_dir(), "index.html").read_text(encoding="utf-8").replace("</body>", f"{own}</body>")
