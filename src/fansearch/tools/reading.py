"""The tools that fetch pages: read, research and check_quote."""

import re
from bisect import bisect_left
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import anyio.to_thread

from fansearch import json_codec
from fansearch.client import InternetSearch
from fansearch.text import together
from fansearch.tokens import count_tokens, fits, usable
from fansearch.tools.reply import (
    Budget,
    ToolReply,
    brief_outcomes,
    clipped,
    with_reports,
)
from fansearch.untrusted import as_text, one_line, unquoted

if TYPE_CHECKING:
    from fansearch.reading.evidence import Research

Outline = list[dict[str, Any]]

_SLACK_TOKENS = 4  # so that one more try is enough: the fence's random tag varies in length
_FEWEST_TOKENS = 30  # of a page's text, so that paging always gets on
_PASSAGE_TOKENS = 1500
_LONGEST_URL = 500
_ERROR_TOKENS = 150
_FACTS = {
    "id": "Id",
    "published": "Published",
    "section": "Section",
    "page": "Page",
    "total_tokens": "Tokens in all",
}
_ADVICE = {"unknown_section": "Ask for another section.", "unknown_page": "Ask for another page."}
_VERDICTS = {
    "found": "the source holds the quote.",
    "not_found": "the source does not hold these words. Do not cite them as a quote.",
    "unreachable": "could not check, which neither confirms nor refutes the quote.",
    "unknown_source": "nothing was checked.",
}


async def read(client: InternetSearch, arguments: dict[str, Any], budget: Budget) -> ToolReply:
    """As much of the page as fits the budget."""
    tokens = budget.tokens
    while True:  # the page is fetched once, and cut again from the reader's cache
        page = await client.extract_content(**arguments, max_tokens=max(tokens, _FEWEST_TOKENS))
        if arguments.get("offset"):
            page.pop("outline", None)  # it came with the first part
        reply = _page(page, arguments, budget)
        excess = budget.excess(reply)
        if excess <= 0 or tokens <= _FEWEST_TOKENS or not page["success"]:
            return reply
        room = count_tokens(page["content"]) - excess - _SLACK_TOKENS
        tokens = min(room * budget.tokens // usable(budget.tokens), tokens - _SLACK_TOKENS)
        arguments.pop("fresh", None)


def _page(page: dict[str, Any], arguments: dict[str, Any], budget: Budget) -> ToolReply:
    page = _tidied(page)
    if not page["success"]:
        ours, theirs = _error(page)
        advice = _ADVICE.get(page["error_type"], "Try another source.")
        return ToolReply.of(
            f"Not read ({_cause(page)}). {ours or advice}", theirs, page, is_error=True
        )
    same = "".join(f"the same {key} and " for key in ("section", "page") if arguments.get(key))
    more = page.get("next_offset") and f"Cut: read on with {same}offset={page['next_offset']}."
    facts = [f"{label}: {page[key]}" for key, label in _FACTS.items() if key in page]
    lines = [f"Title: {page['title']}", f"Source: {page['url']}", " | ".join(facts)]
    if outline := page.get("outline"):
        page["outline"] = _within(outline, budget.tokens // 10, _as_json)
        lines.append(_as_line(_within(outline, budget.tokens // 10, _as_line)))
    heading = "\n".join(map(as_text, filter(None, lines)))
    lead = together(budget.notes, page.get("note"), more)
    return ToolReply.of(lead, f"{heading}\n\n{page['content']}", page, is_error=False)


def _within(outline: Outline, tokens: int, written: Callable[[Outline], str]) -> Outline:
    """The most headings that fit, the deepest levels going first."""
    from fansearch.reading.navigation import shortened

    def too_long(count: int) -> bool:
        return not fits(written(shortened(outline, count)), tokens)

    return shortened(outline, bisect_left(range(1, len(outline) + 1), True, key=too_long))


def _as_json(outline: Outline) -> str:
    return json_codec.dumps(outline).decode()


def _as_line(outline: Outline) -> str:
    entries = "; ".join(f"{it['heading']} ({it['offset']})" for it in outline)
    return entries and f"Sections (offset): {entries}"


async def research(client: InternetSearch, arguments: dict[str, Any], budget: Budget) -> ToolReply:
    """The best passages, chosen again to leave room for what the reply adds to them."""
    found = await client.research(**arguments, max_tokens=budget.tokens)
    found["failed"] = [_tidied(failure) for failure in found["failed"]]
    if budget.excess(_evidence(found, budget)) > 0:
        found["query"] = clipped(found["query"], 40)
        found["providers"] = brief_outcomes(found["providers"])
        kept = ("id", "error_type", *(["url"] if "urls" in arguments else []))
        found["failed"] = [{key: it[key] for key in kept} for it in found["failed"]]
    return await anyio.to_thread.run_sync(_fitted, found, budget)


def _fitted(found: "Research", budget: Budget) -> ToolReply:
    tokens = budget.tokens
    while (excess := budget.excess(reply := _evidence(found, budget))) > 0 and tokens > 0:
        tokens = min(count_tokens(found.to_markdown()), tokens) - excess - _SLACK_TOKENS
        found.fit(tokens)
    return reply


def _evidence(found: "Research", budget: Budget) -> ToolReply:
    lead, *sources = re.split(r"^(?=### )", found.to_markdown(), maxsplit=1, flags=re.MULTILINE)
    lead, reported = unquoted(lead)
    # The text names the sources that there was no room for.
    cited = [it | {"title": clipped(it["title"], 40)} for it in found["sources"] if it["passages"]]
    fetched = with_reports("".join(sources), reported)
    failed = not found["answered"] or bool(found["failed"] and not found["sources"])
    return ToolReply.of(
        together(*lead.split(), budget.notes), fetched, found | {"sources": cited}, is_error=failed
    )


async def check_quote(client: InternetSearch, arguments: dict[str, Any], _: Budget) -> ToolReply:
    """The verdict, and the passage that holds the quote or comes closest."""
    check = _tidied(await client.check_quote(**arguments))
    check["passage"] = clipped(check["passage"], _PASSAGE_TOKENS)
    ours, theirs = _error(check)
    lead = together(f"{check['verdict']}: {_VERDICTS[check['verdict']]}", ours, check.get("note"))
    page = f", page {check['page']}" if "page" in check else ""
    closest = check["passage"] and f"Closest passage in {check['url']}{page}:\n{check['passage']}"
    return ToolReply.of(lead, "\n".join(filter(None, (theirs, closest))), check, is_error=False)


def _cause(failure: dict[str, Any]) -> str:
    status = f", HTTP {failure['status_code']}" if "status_code" in failure else ""
    return f"{failure['error_type']}{status}"


def _error(failure: dict[str, Any]) -> tuple[str, str]:
    """The error as our words or as a stranger's: any but that of an unknown id may quote a site."""
    error = failure.get("error", "")
    return (error, "") if failure.get("error_type") == "unknown_source" else ("", as_text(error))


def _tidied(page: dict[str, Any]) -> dict[str, Any]:
    """A site chooses its title, errors and redirects, and could make any of them fill a reply."""
    for key in page.keys() & {"title", "author", "content_type", "section"}:
        page[key] = clipped(one_line(page[key]), 40)
    if "error" in page:
        page["error"] = clipped(one_line(page["error"]), _ERROR_TOKENS)
    if len(page.get("url", "")) > _LONGEST_URL:
        page["url"] = "(too long to show)"
    return page
