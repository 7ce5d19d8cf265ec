"""What the web server adds to Streamlit's: our routes, our middleware, and work at start-up."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from embalign.errors import InputError
from embalign.jobs.executor import close_executors
from embalign.jobs.queue import resume_interrupted
from embalign.store.store import open_store
from embalign.store.workspace import Workspace
from embalign.web import downloads, identity, uploads
from embalign.web.addresses import api, static

Handler = Callable[[Request, Workspace], Awaitable[Response]]


def routes() -> list[BaseRoute]:
    folders = [("embalign.web", "static"), ("embalign.report", "static"), ("plotly", "package_data")]
    return [
        Mount(static(), StaticFiles(packages=[*folders])),
        _visitor_route("upload", uploads.receive, "POST"),
        _visitor_route("download/{token}", downloads.send, "GET"),
    ]


def middleware() -> list[Middleware]:
    return [Middleware(identity.KeyCookie)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    store = open_store()
    store.clear_leftovers()
    resume_interrupted(store)
    yield
    close_executors()


def _visitor_route(path: str, handler: Handler, method: str) -> Route:
    async def endpoint(request: Request) -> Response:
        key = identity.key_in(request.cookies)
        # Another site cannot add a header without a CORS preflight, which we never grant.
        if key is None or (method == "POST" and "x-embalign" not in request.headers):
            return PlainTextResponse("Open embalign in this browser first, with cookies allowed.", 403)
        try:
            return await handler(request, Workspace(open_store(), identity.owner_of(key)))
        except InputError as error:
            return PlainTextResponse(str(error), 400)

    return Route(api(path), endpoint, methods=[method])
