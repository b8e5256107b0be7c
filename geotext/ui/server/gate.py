"""Stands before the whole server, and admits the owner at this machine or the holder of a link."""

import hmac
import ipaddress
import os
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from geotext.errors import NotAllowedError, WorkspaceError
from geotext.service import links
from geotext.service.access import OWNER, REVOKED, Access, Role
from geotext.ui.server import document, preload, warm_up
from geotext.workspace import link_store
from geotext.workspace.database import Workspace

# Both last as long as the process. The first is the owner's way in; by the second, a page knows the gate's word.
_LAUNCH_SECRET, _SEAL = links.new_secret(), secrets.token_hex(16)
_HEADER = "x-geotext-visitor"
_AS_OWNER, _AS_PUBLIC = "owner", "public"
LINK_PARAMETER = "as"  # in an address, the id of the link that the tab came by. It is no secret, and admits nobody
_CHOSEN = "chosen link"
_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")
_PAGE = Template(Path(__file__).with_name("door.html").read_text(encoding="utf-8"))
_DOOR = _PAGE.substitute(
    heading="This dashboard opens by a link",
    advice="Open the link that you were sent, and then this address will work in this browser.",
)
_ENDED = _PAGE.substitute(heading="This link no longer works", advice="Ask the person who sent it for a new one.")
_ENDED_PATH = "/ended"
_PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
_YEAR_S = 365 * 86_400


def _is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    return False


def is_shared() -> bool:
    """Return whether even this machine's own browser needs a link."""
    asked = os.environ.get("GEOTEXT_SHARE") or os.environ.get("GEOTEXT_PUBLIC")
    return bool(asked) or not _is_loopback(st.get_option("server.address"))


def _is_local(connection: HTTPConnection) -> bool:
    """A proxy, a tunnel or a rebound domain name also arrives from this machine, but not under its name."""
    with suppress(ValueError):
        hosts = (connection.client and connection.client.host, urlsplit(f"//{connection.headers.get('host')}").hostname)
        return all(map(_is_loopback, hosts)) and not any(name in connection.headers for name in _FORWARDED)
    return False


def _is_same_origin(connection: HTTPConnection) -> bool:
    """Whether a request is from the dashboard's own page, as far as the browser says where it is from.

    Streamlit's own check ignores the port, and asks a web service about any origin that it does not know.
    """
    origin, host = connection.headers.get("origin"), connection.headers.get("host")
    return origin is None or (host is not None and origin in (f"http://{host}", f"https://{host}"))


def _cookie_prefix() -> str:
    """Browsers share cookies among a host's ports, so each workspace has its own. Each link adds one."""
    return f"geotext-{link_store.digest(str(Workspace.at().path))[:8]}"


def _holder_of(secret: str) -> str | None:
    if hmac.compare_digest(link_store.digest(secret), link_store.digest(_LAUNCH_SECRET)):
        return _AS_OWNER
    with suppress(WorkspaceError):
        link = links.by_secret(Workspace.at(), secret)
        return link.id if link else None
    return None


def _secrets(connection: HTTPConnection) -> dict[str, str]:
    prefix = _cookie_prefix()
    return {name: secret for name, secret in connection.cookies.items() if name.startswith(prefix)}


def _identify(connection: HTTPConnection) -> list[str]:
    """Everyone that this browser may be: the ids of the links that it holds, the owner, and the public."""
    if not is_shared() and _is_local(connection):
        return [_AS_OWNER]
    held = [*filter(None, map(_holder_of, _secrets(connection).values()))]
    return [*held, _AS_PUBLIC] if os.environ.get("GEOTEXT_PUBLIC") else held


def _access(visitor: str) -> Access:
    if visitor == _AS_OWNER:
        return OWNER
    if visitor == _AS_PUBLIC:
        return Access(Role.VIEWER, os.environ["GEOTEXT_PUBLIC"])
    for link in link_store.links(Workspace.at(), link_id=visitor):
        return links.access_of(Workspace.at(), link)
    raise NotAllowedError(REVOKED)


def _valid_accesses(held: list[str]) -> dict[str, Access]:
    valid = {}
    for who in held:
        with suppress(NotAllowedError):
            valid[who] = _access(who)
    return valid


def visitor() -> Access:
    """Return the rights of whoever this run of a page is for, as things stand now.

    A browser may hold several links. Each tab keeps to one: that which its address names, or else the strongest
    that opens its corpus.
    """
    seal, *held = st.context.headers.get(_HEADER, "").split(" ")
    if not hmac.compare_digest(seal.encode(), _SEAL.encode()):
        raise NotAllowedError("Start the dashboard with `geotext`, or with `streamlit run app.py`.")
    if st.session_state.get(_CHOSEN) not in held:
        st.session_state[_CHOSEN] = _choose(held)
    return _access(st.session_state[_CHOSEN])


def _choose(held: list[str]) -> str:
    if (asked := st.query_params.get(LINK_PARAMETER)) in held:
        return str(asked)
    corpus, valid = st.query_params.get("corpus", ""), _valid_accesses(held)
    strengths = {who: (access.may_open(corpus), access.role, access.excerpts) for who, access in valid.items()}
    return max(strengths, key=strengths.__getitem__, default=held[0])


def chosen_link() -> str:
    """Return the id of this tab's link, which the address must hold for a reload to keep to it, or else nothing."""
    who = st.session_state.get(_CHOSEN, "")
    return str(who) if is_shared() and who != _AS_PUBLIC else ""


class Gate:
    """ASGI middleware that refuses strangers, and tells the pages who everyone else is in a sealed header."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
        path, connection = scope["path"].removeprefix(base), HTTPConnection(scope)
        if not _is_same_origin(connection):
            return await _refuse(scope, receive, send)
        if path == "/_stcore/health":
            return await self._app(scope, receive, send)
        if scope["type"] == "http" and path == f"/{links.JOIN}":
            return await (await _join(Request(scope, receive)))(scope, receive, send)
        held = await run_in_threadpool(_identify, connection)
        if scope["type"] == "http" and path == _ENDED_PATH:
            return await _link_state(connection, held)(scope, receive, send)
        if not held or ("/_stcore/upload_file" in path and not any(a.is_owner for a in _valid_accesses(held).values())):
            return await _refuse(scope, receive, send)
        headers = [pair for pair in scope["headers"] if pair[0].lower() != _HEADER.encode()]
        sealed = (_HEADER.encode(), " ".join([_SEAL, *held]).encode())
        reply = send if held == [_AS_PUBLIC] else _unframed(send)
        app = document.serve if document.is_page(scope, path) else self._app
        return await app({**scope, "headers": [*headers, sealed]}, receive, reply)


async def _refuse(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        return await send({"type": "websocket.close", "code": 1008})
    has_had_a_link = bool(_secrets(HTTPConnection(scope)))
    return await HTMLResponse(_ENDED if has_had_a_link else _DOOR, 403, _PRIVATE)(scope, receive, send)


def _link_state(connection: HTTPConnection, held: list[str]) -> Response:
    """Answer a page that has lost its connection, or is about to download: does its link still work?"""
    if connection.query_params.get(LINK_PARAMETER) in held:
        return Response(status_code=204, headers=_PRIVATE)
    return HTMLResponse(_ENDED, 403, _PRIVATE)


def _unframed(send: Send) -> Send:
    """Forbid other sites to show the reply in a frame, where they could steer the visitor's clicks."""

    async def send_unframed(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["X-Frame-Options"] = "SAMEORIGIN"
        await send(message)

    return send_unframed


async def _join(request: Request) -> Response:
    """The door's script posts the secret from the link, which becomes a cookie that no script can read."""
    if request.method != "POST":
        return HTMLResponse(_DOOR, headers=_PRIVATE)
    secret = request.headers.get("x-geotext-secret", "")
    if (who := await run_in_threadpool(_holder_of, secret)) is None:
        return Response(status_code=403)
    response = Response(status_code=204, headers=_PRIVATE | {"x-geotext-next": f".?{LINK_PARAMETER}={who}"})
    secure, own = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto")), f"{_cookie_prefix()}-{who}"
    response.set_cookie(own, secret, _YEAR_S, secure=secure, httponly=True, samesite="lax")
    for name, other in _secrets(request).items():
        if name != own and await run_in_threadpool(_holder_of, other) is None:
            response.delete_cookie(name)
    return response


def network_name() -> str:
    """Return what others would call this machine."""
    address = st.get_option("server.address")
    return socket.gethostname() if address in (None, "", "0.0.0.0", "::") else str(address)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Start loading the libraries. If shared, say how the owner gets in, and work out what the links will show."""
    if is_shared():
        link = f"http://{network_name()}:{st.get_option('server.port')}{links.path(_LAUNCH_SECRET)}"
        print(f"Shared: only links get in. The owner's, good until the server stops, is\n\n  {link}\n", flush=True)
    preload.start(_prepare_shared if is_shared() else warm_up.after_the_first_map)
    yield


def _prepare_shared() -> None:
    from geotext.service import preparing  # slow to import

    preparing.linked_corpora(Workspace.at(), os.environ.get("GEOTEXT_PUBLIC"))
