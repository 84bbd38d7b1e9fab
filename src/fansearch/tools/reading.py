"""The tools that fetch pages: read, research and check_quote."""

import re
from typing import TYPE_CHECKING, Any

from fansearch.client import InternetSearch
from fansearch.tools.reply import Budget, Reply, brief_outcomes, clipped, joined, with_reports
from fansearch.untrusted import as_text, one_line, unquoted

if TYPE_CHECKING:
    from fansearch.reading.evidence import Research

_FRAME_TOKENS = 100  # about what stands around a page's text
_FEWEST_TOKENS = 30  # of that text, so that paging always gets on
_PASSAGE_TOKENS = 1500
_LONGEST_URL = 500
_ERROR_TOKENS = 150
_VERDICTS = {
    "found": "the source holds the quote.",
    "not_found": "the source does not hold these words. Do not cite them as a quote.",
    "unreachable": "could not check, which neither confirms nor refutes the quote.",
    "unknown_source": "nothing was checked.",
}


async def read(client: InternetSearch, arguments: dict[str, Any], budget: Budget) -> Reply:
    """As much of the page as fits the budget."""
    tokens = budget.tokens - _FRAME_TOKENS
    while True:  # the page is fetched once, and cut again from the reader's cache
        page = await client.extract_content(**arguments, max_tokens=max(tokens, _FEWEST_TOKENS))
        reply = _page(page, budget)
        excess = budget.excess(reply)
        if excess <= 0 or tokens <= _FEWEST_TOKENS or not page["success"]:
            return reply
        tokens -= max(excess, tokens // 20)
        arguments.pop("fresh", None)


def _page(page: dict[str, Any], budget: Budget) -> Reply:
    page = _tidied(page)
    if not page["success"]:
        ours, theirs = _error(page)
        lead = f"Not read ({_cause(page)}). {ours or 'Try another source.'}"
        return Reply.of(lead, theirs, page, is_error=True)
    more = page.get("next_offset") and f"Cut: read on with offset={page['next_offset']}."
    facts = [f"{key.title()}: {page[key]}" for key in ("id", "published") if key in page]
    lines = f"Title: {page['title']}", f"Source: {page['url']}", " | ".join(facts)
    heading = "\n".join(map(as_text, lines))
    lead = joined(budget.notes, page.get("note"), more)
    return Reply.of(lead, f"{heading}\n\n{page['content']}", page, is_error=False)


async def research(client: InternetSearch, arguments: dict[str, Any], budget: Budget) -> Reply:
    """The best passages, less those that do not fit the budget."""
    tokens = budget.tokens - _FRAME_TOKENS // 2
    found = await client.research(**arguments, max_tokens=tokens)
    found["failed"] = [_tidied(failure) for failure in found["failed"]]
    reply = _evidence(found, budget)
    if budget.excess(reply) > 0:
        found["query"] = clipped(found["query"], 40)
        found["providers"] = brief_outcomes(found["providers"])
        found["failed"] = [{key: it[key] for key in ("id", "error_type")} for it in found["failed"]]
    while budget.excess(reply := _evidence(found, budget)) > 0 and found["sources"]:
        fullest = max(reversed(found["sources"]), key=lambda source: len(source["passages"]))
        fullest["passages"].pop()
        if not fullest["passages"]:
            found["sources"].remove(fullest)
    return reply


def _evidence(found: "Research", budget: Budget) -> Reply:
    lead, *sources = re.split(r"^(?=### )", found.to_markdown(), maxsplit=1, flags=re.MULTILINE)
    lead, reported = unquoted(lead)
    fetched = with_reports("".join(sources), reported)
    failed = not found["answered"] or bool(found["failed"] and not found["sources"])
    return Reply.of(joined(*lead.split(), budget.notes), fetched, found, is_error=failed)


async def check_quote(client: InternetSearch, arguments: dict[str, Any], _: Budget) -> Reply:
    """The verdict, and the passage that holds the quote or comes closest."""
    check = _tidied(await client.check_quote(**arguments))
    check["passage"] = clipped(check["passage"], _PASSAGE_TOKENS)
    ours, theirs = _error(check)
    lead = joined(f"{check['verdict']}: {_VERDICTS[check['verdict']]}", ours)
    page = f", page {check['page']}" if "page" in check else ""
    closest = check["passage"] and f"Closest passage in {check['url']}{page}:\n{check['passage']}"
    return Reply.of(lead, "\n".join(filter(None, (theirs, closest))), check, is_error=False)


def _cause(failure: dict[str, Any]) -> str:
    status = f", HTTP {failure['status_code']}" if "status_code" in failure else ""
    return f"{failure['error_type']}{status}"


def _error(failure: dict[str, Any]) -> tuple[str, str]:
    """The error as our words or as a stranger's: any but that of an unknown id may quote a site."""
    error = failure.get("error", "")
    return (error, "") if failure.get("error_type") == "unknown_source" else ("", as_text(error))


def _tidied(page: dict[str, Any]) -> dict[str, Any]:
    """A site chooses its title, errors and redirects, and could make any of them fill a reply."""
    for key in page.keys() & {"title", "author", "content_type"}:
        page[key] = clipped(one_line(page[key]), 40)
    if "error" in page:
        page["error"] = clipped(one_line(page["error"]), _ERROR_TOKENS)
    if len(page.get("url", "")) > _LONGEST_URL:
        page["url"] = "(too long to show)"
    return page
