"""The tools that fetch pages: read, research and check_quote."""

import re
from typing import TYPE_CHECKING, Any

from fansearch.client import InternetSearch
from fansearch.tools.reply import Reply, Room, brief_outcomes, clipped, joined

if TYPE_CHECKING:
    from fansearch.reading.evidence import Research

_FRAME_TOKENS = 100  # about what stands around a page's text
_FEWEST_TOKENS = 30  # of that text, so that paging always gets on
_PASSAGE_TOKENS = 1500
_LONGEST_URL = 500
_VERDICTS = {
    "found": "the source holds the quote.",
    "not_found": "the source does not hold these words. Do not cite them as a quote.",
    "unreachable": "could not check, which neither confirms nor refutes the quote.",
    "unknown_source": "no search returned this id. Do not cite it.",
}


async def read(client: InternetSearch, arguments: dict[str, Any], room: Room) -> Reply:
    tokens = room.tokens // room.copies - _FRAME_TOKENS
    while True:  # the page is fetched once, and cut again from the reader's cache
        page = await client.extract_content(**arguments, max_tokens=max(tokens, _FEWEST_TOKENS))
        reply = _page(page, room)
        excess = room.excess(reply)
        if excess <= 0 or tokens <= _FEWEST_TOKENS or not page["success"]:
            return reply
        tokens -= max(excess, tokens // 20)


def _page(page: dict[str, Any], room: Room) -> Reply:
    page = _tidied(page)
    if not page["success"]:
        lead = f"Not read ({page['error_type']}): {page['error']} Try another source."
        return Reply.of(lead, "", page, is_error=True)
    more = page.get("next_offset") and f"Cut: read on with offset={page['next_offset']}."
    facts = [f"{key.title()}: {page[key]}" for key in ("id", "published") if key in page]
    heading = f"Title: {page['title']}\nSource: {page['url']}\n{' | '.join(facts)}"
    lead = joined(room.notes, page.get("note"), more)
    return Reply.of(lead, f"{heading}\n\n{page['content']}", page, is_error=False)


async def research(client: InternetSearch, arguments: dict[str, Any], room: Room) -> Reply:
    tokens = room.tokens // room.copies - _FRAME_TOKENS // 2
    found = await client.research(**arguments, max_tokens=tokens)
    found["failed"] = [_tidied(failure) for failure in found["failed"]]
    reply = _evidence(found, room)
    if room.excess(reply) > 0:
        found["query"] = clipped(found["query"], 40)
        found["providers"] = brief_outcomes(found["providers"])
        found["failed"] = [{key: it[key] for key in ("id", "error_type")} for it in found["failed"]]
    while room.excess(reply := _evidence(found, room)) > 0 and found["sources"]:
        fullest = max(reversed(found["sources"]), key=lambda source: len(source["passages"]))
        fullest["passages"].pop()
        if not fullest["passages"]:
            found["sources"].remove(fullest)
    return reply


def _evidence(found: "Research", room: Room) -> Reply:
    lead, *sources = re.split(r"^(?=### )", found.to_markdown(), maxsplit=1, flags=re.MULTILINE)
    failed = not found["answered"] or bool(found["failed"] and not found["sources"])
    return Reply.of(joined(*lead.split(), room.notes), "".join(sources), found, is_error=failed)


async def check_quote(client: InternetSearch, arguments: dict[str, Any], _: Room) -> Reply:
    check = _tidied(await client.check_quote(**arguments))
    check["passage"] = clipped(check["passage"], _PASSAGE_TOKENS)
    lead = joined(f"{check['verdict']}: {_VERDICTS[check['verdict']]}", check.get("error"))
    page = f", page {check['page']}" if "page" in check else ""
    closest = check["passage"] and f"Closest passage in {check['url']}{page}:\n{check['passage']}"
    return Reply.of(lead, closest, check, is_error=False)


def _tidied(page: dict[str, Any]) -> dict[str, Any]:
    """A site chooses its title and where it redirects to, and could make either fill a reply."""
    for key in page.keys() & {"title", "author", "content_type"}:
        page[key] = clipped(" ".join(page[key].split()), 40)
    if len(page.get("url", "")) > _LONGEST_URL:
        page["url"] = "(too long to show)"
    return page
