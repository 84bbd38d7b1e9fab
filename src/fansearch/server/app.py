"""Puts the routes together, behind the middleware."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.routing import Route

from fansearch.client import InternetSearch
from fansearch.integrations.mcp import build_server
from fansearch.server import native, page
from fansearch.server.access import Access
from fansearch.server.admission import AdmissionMiddleware
from fansearch.server.compatible import open_webui, searxng, tavily
from fansearch.server.demo import Demo
from fansearch.server.errors import explain_errors
from fansearch.server.metrics import Metrics
from fansearch.server.request_log import RequestLogMiddleware
from fansearch.server.routing import json_reply
from fansearch.server.shapes import Refusal
from fansearch.version import __version__


def create_app(
    search: InternetSearch, address: str, metrics: Metrics, demo: Demo | None = None
) -> FastAPI:
    """`address` is the one listened on, which decides what needs a token."""
    access = Access(search.settings, address)
    # Without sessions any worker can answer, and plain JSON replies outlast a shutdown's drain.
    mcp = StreamableHTTPSessionManager(build_server(search), json_response=True, stateless=True)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with search, metrics.sharing(), mcp.run():
            yield

    app = FastAPI(
        title="fansearch",
        version=__version__,
        lifespan=lifespan,
        responses={"4XX": {"model": Refusal, "description": "Refused"}},
        generate_unique_id_function=lambda route: route.name,
        docs_url=None,  # both load their scripts from other sites
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # it would record queries
    )
    app.state.search = search
    for routes in (native, searxng, tavily, open_webui, page):
        app.include_router(routes.router)
    if demo:
        app.include_router(demo.router())
    app.router.routes.append(Route("/mcp", StreamableHTTPASGIApp(mcp)))

    @app.get("/", include_in_schema=False)
    async def root(request: Request) -> Response:
        if searxng.is_asked(request):
            return await searxng.from_url_or_form(request, search)
        return await page.static_file("index.html")

    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz", tags=["operations"])
    async def health() -> Response:
        """Whether the server is up. A provider's outage needs no restart, so it is not told."""
        return json_reply({"status": "ok", "version": __version__, "demo": demo is not None})

    @app.get("/metrics", tags=["operations"], response_class=PlainTextResponse)
    async def prometheus_metrics() -> Response:
        """The totals of all workers."""
        return Response(metrics.text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    description = app.openapi()  # which FastAPI keeps, and serves
    description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    description["security"] = [{"token": []}] if search.settings.fansearch_api_token else []
    description["paths"]["/healthz"]["get"]["security"] = []

    explain_errors(app)
    app.add_middleware(AdmissionMiddleware, access, search.settings.fansearch_server_concurrency)
    meter = metrics.provider.get_meter("fansearch", __version__)
    app.add_middleware(RequestLogMiddleware, meter, {"/", "/mcp", *description["paths"]})
    return app
