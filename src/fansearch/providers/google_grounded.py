"""Gemini with Google Search grounding, by API key or through Vertex AI."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Failure, Page, Provider
from fansearch.providers.common import caveats
from fansearch.providers.common.markup import without_markdown
from fansearch.providers.common.periods import EARLIEST, day_range
from fansearch.providers.common.replies import bad_key, bounded, loads, read_json, refusal
from fansearch.providers.common.requests import post_json
from fansearch.providers.common.rows import collect, dig, joined, listed, make_hit
from fansearch.providers.common.wording import domain_lists, listed_filters
from fansearch.providers.vertex import VertexLogin, vertex_origin
from fansearch.query.model import Filter, Query

if TYPE_CHECKING:
    from fansearch.settings import Settings

REDIRECT_SERVICE = "https://vertexaisearch.cloud.google.com"
REDIRECT_PATH = "/grounding-api-redirect/"
_NO_ALLOWANCE = re.compile(rb'free_?tier|limit: 0\b|quota_limit_value"\s*:\s*"0"|per_?day', re.I)
_RETRY_DELAY = re.compile(rb'"retryDelay"\s*:\s*"(\d{1,5}(?:\.\d+)?)s"')
_BILLING = "Grounded search needs a paid project: enable billing for it, or raise its quota."
_PROVES_NOTHING = "This does not show that the web has nothing."


class GoogleGrounded(Provider):
    """Its rows are the sources that the model cites, and its snippets the model's words."""

    name = "google_grounded"
    default_url = "https://generativelanguage.googleapis.com"
    url_setting = "gemini_api_url"
    weight = 1.4
    verticals = frozenset({"web", "news"})
    filters = frozenset({"exclude_site"})  # on Vertex. The time range may have no effect.
    key_settings = ("gemini_grounding_api_key", "gemini_api_key", "google_genai_api_key")
    opt_in = False
    grounded = True

    def __init__(self, settings: "Settings") -> None:
        super().__init__(settings)
        project, location = settings.google_cloud_project, settings.google_cloud_location
        self._login = VertexLogin(settings) if project and not self.key else None
        self._route = "v1beta"
        if self._login:
            self._route = f"v1beta1/projects/{project}/locations/{location}/publishers/google"
            self.base_url = self.base_url if self.configured_url else vertex_origin(location)
        else:
            self.headers["x-goog-api-key"] = self.key or ""
        own = urlsplit(self.base_url)
        self._redirects = (
            f"{own.scheme}://{own.netloc}" if self.configured_url else REDIRECT_SERVICE
        )

    def request(self, query: Query) -> Request:
        search: dict[str, Any] = {}
        if self._login and (excluded := domain_lists(query)[1]):
            search["excludeDomains"] = excluded
        if not self._login and "date" in query.filters:
            search["timeRangeFilter"] = _time_range(query)
        fields = {
            "contents": [{"role": "user", "parts": [{"text": _prompt(query)}]}],
            "tools": [{"googleSearch": search}],
        }
        model = self.settings.gemini_grounding_model
        url = f"{self.base_url}/{self._route}/models/{model}:generateContent"
        return post_json(url, fields, self.headers)

    def parse(self, response: Response, query: Query) -> Page:
        if response.status != 200:
            raise self._refusal(response)
        data = read_json(self, response)
        candidate = dig(data, "candidates", 0)
        if blocked := bounded(dig(data, "promptFeedback", "blockReason")):
            raise Failure("bad_query", f"Gemini blocked the query ({blocked}).", _PROVES_NOTHING)
        if not isinstance(candidate, dict):
            raise Failure("bad_reply", "The reply holds no candidate answer.")
        grounding = candidate.get("groundingMetadata")
        sources = _sources(grounding)
        if not sources:
            searched = dig(grounding, "webSearchQueries")
            what = "searched, but cited no source" if searched else "answered without searching"
            raise Failure("no_search", f"Gemini {what}.", _PROVES_NOTHING)
        hits = collect(sources, self._hit)
        answer = _answer(candidate, grounding, sources)
        return Page(hits, answer=answer, caveat=caveats.unapplied(self, query))

    def missing(self) -> str | None:
        return None if self.key or self._login else "set GEMINI_API_KEY or GOOGLE_CLOUD_PROJECT"

    def takes_bare_operators(self, query: Query) -> bool:
        return True

    def applies(self, query: Query) -> frozenset[Filter]:
        return self.filters & listed_filters(query) if self._login else frozenset()

    def destinations(self) -> dict[str, str]:
        hosts = super().destinations()
        if self._login:
            hosts = self._login.destinations() | dict.fromkeys(hosts, "queries and the token")
        if self.settings.fansearch_resolve_links:
            hosts.setdefault(urlsplit(self._redirects).netloc, "its own redirect links, no key")
        return hosts

    def credential(self) -> str:
        return self._login.identity if self._login else super().credential()

    async def authorize(self) -> Mapping[str, str]:
        return await self._login.headers() if self._login else {}

    def may_resolve(self, url: str) -> bool:
        return url.startswith(self._redirects + ("/" if self.configured_url else REDIRECT_PATH))

    def _hit(self, source: dict[str, Any]) -> Hit | None:
        hit = make_hit(source["url"], source["title"], without_markdown(joined(source["supports"])))
        if hit:
            hit.generated = True
            hit.unresolved = self.may_resolve(hit.url) or REDIRECT_PATH in hit.url
        return hit

    def _other_way(self) -> str:
        """A key counts as a choice of web provider, so the keyless one is not asked unbidden."""
        if self.settings.fansearch_providers is None:
            extras = ",".join(sorted({*self.settings.fansearch_extra_providers, "youcom"}))
            return f"For web search without a key, set FANSEARCH_EXTRA_PROVIDERS={extras}."
        return "For web search without a key, add youcom to FANSEARCH_PROVIDERS."

    def _refusal(self, response: Response) -> Failure:
        status, body = response.status, response.body
        usual = refusal(self, response)
        message = usual.message
        if status == 429:
            delay = _RETRY_DELAY.search(body)
            if _NO_ALLOWANCE.search(body) or (usual.reason == "quota" and not delay):
                return Failure("quota", message, f"{_BILLING} {self._other_way()}")
            advice = f"Wait. On a free key that does not help: enable billing. {self._other_way()}"
            return Failure("rate_limit", message, advice, float(delay[1]) if delay else None)
        if self._login and status in (401, 403):
            advice = "Enable the Vertex AI API, and grant the account roles/aiplatform.user."
            return Failure("bad_key", message, advice)
        if status == 400 and re.search(rb"API_KEY_INVALID|API key (?:not valid|expired)", body):
            return bad_key(self, message)
        if status == 400 and dig(loads(body), "error", "status") == "FAILED_PRECONDITION":
            return Failure("misconfigured", message, f"{_BILLING} {self._other_way()}")
        if status == 404:
            where = "GOOGLE_CLOUD_LOCATION" if self._login else self.url_setting.upper()
            return Failure("misconfigured", message, f"Check GEMINI_GROUNDING_MODEL and {where}.")
        return usual


def _prompt(query: Query) -> str:
    """The model writes its own searches, so most filters can only be asked of it."""
    subject = "news" if query.vertical == "news" else "web"
    wishes = {
        "published on or after": query.first_day,
        "published on or before": query.before,
        "for the country with ISO code": query.country,
        "in the language with ISO code": query.language,
    }
    return (
        f"Search the {subject} and briefly sum up the best sources for: {query.google}"
        + "".join(f"\nUse sources {wish} {value}." for wish, value in wishes.items() if value)
    )


def _time_range(query: Query) -> dict[str, str]:
    """Both ends are required, in whole seconds, and a span of 24 hours or less is refused."""
    first, last = day_range(query)
    last = max(last, EARLIEST)
    first = min(first, min(last, query.now.date()) - timedelta(days=2))
    return {"startTime": f"{first}T00:00:00Z", "endTime": f"{last}T23:59:59Z"}


def _sources(grounding: object) -> list[dict[str, Any]]:
    """Each cited link, with the sentences of the answer that rest on it."""
    sentences = defaultdict(list)
    for support in listed(dig(grounding, "groundingSupports")):
        for index in listed(dig(support, "groundingChunkIndices")):
            if isinstance(index, int):
                sentences[index].append(dig(support, "segment", "text"))
    return [
        {"url": url, "title": dig(chunk, "web", "title"), "supports": sentences[index]}
        for index, chunk in enumerate(listed(dig(grounding, "groundingChunks")))
        if (url := dig(chunk, "web", "uri"))
    ]


def _answer(candidate: object, grounding: object, sources: list[dict[str, Any]]) -> dict[str, Any]:
    parts = listed(dig(candidate, "content", "parts"))
    texts = (dig(part, "text") for part in parts if not dig(part, "thought"))
    return {
        "text": "".join(text for text in texts if isinstance(text, str)),
        "citations": sources,
        "search_suggestions": dig(grounding, "searchEntryPoint", "renderedContent"),
        "search_queries": listed(dig(grounding, "webSearchQueries")),
    }
