"""Who a visitor is: the holder of a random key, kept in an HttpOnly cookie. The store knows only its hash."""

import hashlib
import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from embalign.web.addresses import base_path

COOKIE = "embalign_key"
_KEY = re.compile(r"[0-9a-f]{48}")
_LONGEST_COOKIE = 400 * 24 * 3600  # browsers allow no more; each visit renews it


def new_key() -> str:
    return secrets.token_hex(24)


def key_in(cookies: Mapping[str, str]) -> str | None:
    key = cookies.get(COOKIE)
    return key if isinstance(key, str) and _KEY.fullmatch(key) else None


def owner_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:32]


def cookie_header(key: str, connection: HTTPConnection) -> str:
    secure = "https" in (connection.url.scheme, connection.headers.get("x-forwarded-proto"))
    return f"{COOKIE}={key}; Path={base_path() or '/'}; Max-Age={_LONGEST_COOKIE}; HttpOnly; SameSite=Lax" + (
        "; Secure" if secure else ""
    )


class KeyCookie:
    """Gives each browser its key with the first page that it loads."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = HTTPConnection(scope) if scope["type"] == "http" else None
        # Only pages: scripts and fonts may be kept by a shared cache, which would hand one key to everyone.
        if not connection or scope["method"] != "GET" or "text/html" not in connection.headers.get("accept", ""):
            return await self.app(scope, receive, send)

        async def send_with_key(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if COOKIE not in "".join(headers.getlist("set-cookie")):
                    headers.append("set-cookie", cookie_header(key_in(connection.cookies) or new_key(), connection))
                headers["cache-control"] = "private, no-store"
                headers["referrer-policy"] = "same-origin"
            await send(message)

        await self.app(scope, receive, send_with_key)
