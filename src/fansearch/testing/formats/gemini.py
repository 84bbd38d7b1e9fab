"""Gemini with Google Search grounding: the key and Vertex routes, and its redirect links."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from datetime import datetime, timedelta
from html import escape
from string import punctuation
from typing import Any, ClassVar
from urllib.parse import quote, quote_plus

from fansearch.providers.common.rows import dig
from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import NOT_FOUND, Collection, Item, Received, Reply, Search

_REDIRECT = "/grounding-api-redirect/"
_ROUTE = re.compile(
    r"/v1\w*/(?:projects/[^/]+/locations/[^/]+/publishers/google/)?models/([^/]+):generateContent$"
)
_OUR_PROMPT = re.compile(r"Search the [^:\n]*: (.+)")
_STATUSES = {
    400: "INVALID_ARGUMENT",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
}
_BAD_KEY = "API key not valid. Please pass a valid API key."
# Google's suggestions come with about 4 kB of style.
_STYLE = "".join(
    f".chip:nth-child({n}) {{\n  border-radius: 16px;\n  margin: 0 8px;\n  order: {n};\n}}\n"
    for n in range(1, 52)
)


class Gemini(Format):
    """Reads a prompt, and writes an answer that cites the rows."""

    name = "google_grounded"
    prefix = "gemini"
    key_header = "x-goog-api-key"
    errors: ClassVar[Errors] = {
        "server_error": (503, "The model is overloaded. Please try again later."),
        "rate_limit": (429, "Resource exhausted. Please try again later."),
        "bad_key": (400, _BAD_KEY),
        "quota": (429, "You exceeded your current quota: free_tier_requests, limit: 0"),
    }

    def read(self, request: Received) -> Search | None:
        if request.method != "POST" or not _ROUTE.search(request.path):
            return None
        dates = {}
        if period := dig(request.json, "tools", 0, "googleSearch", "timeRangeFilter"):
            start, end = (datetime.fromisoformat(period[at]) for at in ("startTime", "endTime"))
            if start.microsecond or end.microsecond or end - start <= timedelta(hours=24):
                raise ValueError("a time range takes whole seconds, and more than 24 hours")
            dates = {"after": start.date(), "before": end.date()}
        prompt = request.json["contents"][-1]["parts"][0]["text"]
        wrapped = _OUR_PROMPT.match(prompt)
        collection: Collection = "news" if prompt.startswith("Search the news") else "web"
        return Search(wrapped[1] if wrapped else prompt, collection, dates=dates)

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        query = self.plain(search).text
        sentences = [row.get("snippet") or row.get("title") or "" for row in rows]
        answer = " ".join(sentences) or "The search found nothing."
        link = f"https://www.google.com/search?q={quote_plus(query)}"
        chip = f'<a class="chip" href="{link}">{escape(query)}</a>'
        grounding = fields.present(
            webSearchQueries=[query],
            searchEntryPoint={"renderedContent": f"<style>\n{_STYLE}</style>\n<div>{chip}</div>"},
            groundingChunks=[self._chunk(row) for row in rows] or None,
            groundingSupports=_supports(sentences) or None,
        )
        candidate = {
            "content": {"role": "model", "parts": [{"text": answer}]},
            "finishReason": "STOP",
            "groundingMetadata": grounding,
            "index": 0,
        }
        asked, said = len(search.text) // 4, len(answer) // 4
        usage = {
            "promptTokenCount": asked,
            "candidatesTokenCount": said,
            "totalTokenCount": asked + said,
        }
        model = _ROUTE.findall(request.path)[0]
        return Reply.json(
            {"candidates": [candidate], "usageMetadata": usage, "modelVersion": model}
        )

    def error(self, status: int, message: str) -> Reply:
        error: dict[str, Any] = {"code": status, "message": message, "status": _STATUSES[status]}
        if message.startswith(_BAD_KEY):
            kind = "type.googleapis.com/google.rpc.ErrorInfo"
            error["details"] = [{"@type": kind, "reason": "API_KEY_INVALID"}]
        return Reply.json({"error": error}, status)

    def other(self, request: Received) -> Reply:
        if request.path.endswith("/token"):  # the `token_uri` of a made-up credentials file
            token = {"access_token": "stand-in-token", "token_type": "Bearer", "expires_in": 3600}
            return Reply.json(token)
        try:
            target = urlsafe_b64decode(request.path.partition(_REDIRECT)[2])[::-1].strip()
        except ValueError:
            return NOT_FOUND
        return Reply(302, b"", {"Location": quote(target, punctuation)}) if target else NOT_FOUND

    def _chunk(self, row: Item) -> dict[str, Any]:
        if not row.get("url"):
            return {}
        # The link holds its own target, so that nothing is remembered; padded to a real length.
        token = urlsafe_b64encode(row["url"].encode().center(150)[::-1]).decode()
        domain = fields.host(row).removeprefix("www.")
        return {"web": {"uri": f"{self.origin}{_REDIRECT}{token}", "title": domain}}


def _supports(sentences: list[str]) -> list[dict[str, Any]]:
    supports, start = [], 0
    for index, sentence in enumerate(sentences):
        end = start + len(sentence.encode())
        segment = {"startIndex": start, "endIndex": end, "text": sentence}
        supports.append({"segment": segment, "groundingChunkIndices": [index]})
        start = end + 1
    return supports
