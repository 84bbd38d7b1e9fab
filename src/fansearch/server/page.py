"""The page's files, under a policy that lets it load nothing from elsewhere, and its own route."""

from functools import cache
from importlib.resources import files

from fastapi import HTTPException, Response

from fansearch.notices import lead, notice
from fansearch.results import Outcome, Results
from fansearch.server.routing import Search, json_reply, json_router
from fansearch.tools.arguments import ResearchArguments

_FOLDER = files("fansearch.server") / "static"
# Not `mimetypes`: on Windows it reads the registry, which often has .js wrong.
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_NOTHING = "default-src 'none'; base-uri 'none'; form-action 'none'"
_POLICY = (
    f"{_NOTHING}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " frame-src 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
# Google's search suggestions come as HTML with styles, so they get a document without scripts.
_FRAME_POLICY = f"{_NOTHING}; style-src 'unsafe-inline'; frame-ancestors 'self'"

router = json_router("page")


@router.post("/page/research", include_in_schema=False)
async def research(arguments: ResearchArguments, client: Search) -> Response:
    """As `/v1/research`, with the `notice` and `markdown` that end a streamed search."""
    found = await client.research(**arguments.keywords())
    outcomes = {name: Outcome(**fields) for name, fields in found["providers"].items()}
    search = Results(query=found["query"], providers=outcomes, answered=found["answered"])
    said = notice(search) if found["sources"] or found["failed"] else lead(search)
    return json_reply({**found, "notice": said, "markdown": found.to_markdown()})


@router.get("/static/{name}", include_in_schema=False)
async def static_file(name: str) -> Response:
    """One of the page's files."""
    if name not in _files():
        raise HTTPException(404)
    headers = {
        "Content-Security-Policy": _FRAME_POLICY if name == "frame.html" else _POLICY,
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "same-origin",
        "Cache-Control": "no-cache",
    }
    return Response(_files()[name], headers=headers, media_type=_TYPES[name.rpartition(".")[2]])


@cache
def _files() -> dict[str, bytes]:
    found = (file for file in _FOLDER.iterdir() if file.name.rpartition(".")[2] in _TYPES)
    return {file.name: file.read_bytes() for file in found}
