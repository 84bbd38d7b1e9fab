"""For how long a search waits for each provider. Pure: the time is always an argument."""

from collections.abc import Collection
from dataclasses import dataclass
from math import inf

from fansearch.engine.admission import BRIEF_OUTAGE, Hold
from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.fetch import Progress, ProviderResult
from fansearch.engine.request import Mode, Priority, SearchRequest
from fansearch.hit import Hit
from fansearch.ranking.intent import asks_for_papers, is_everyday

BRIEF_GRACE = 0.25  # seconds for the paper indexes, once the web has answered an everyday query


@dataclass(frozen=True, slots=True)
class Limits:
    """A mode's times, in seconds."""

    grace: float  # how much longer to wait once enough has arrived
    cap: float
    grounded_cap: float  # a grounded model is far slower than the rest


LIMITS: dict[Mode, Limits] = {
    "fast": Limits(grace=0.5, cap=3, grounded_cap=15),
    "balanced": Limits(grace=3, cap=6, grounded_cap=15),
    "thorough": Limits(grace=inf, cap=inf, grounded_cap=inf),
}


class WaitPolicy:
    """One search's view of what has arrived, and of what is still worth waiting for."""

    def __init__(self, request: SearchRequest) -> None:
        self._request = request
        self._limits = LIMITS[request.mode]
        self._balanced = request.mode == "balanced"
        self._batch = request.priority is Priority.BATCH
        self._heard_weight = 0.0
        self._web_hits: list[Hit] = []
        self._everyday: bool | None = None  # judged only when it matters, as that takes time
        self._web_is_asked = self._any_rows = False
        self._web_rows_at = self.enough_at = inf

    def hear(self, result: ProviderResult, now: float) -> None:
        """A provider has ended."""
        provider, hits = result.provider, result.hits
        self._web_is_asked |= provider.web and (not result.error or result.error.failed)
        if hits:
            self._any_rows = True
            self._heard_weight += 0 if provider.grounded else provider.weight
        if hits and provider.web:
            self._web_hits += hits
            self._web_rows_at, self._everyday = min(self._web_rows_at, now), None

    def limits(self, pending: Collection[Progress], now: float) -> list[float]:
        """Until when each is worth waiting for, unless something changes first."""
        web_pending = any(it.result.provider.web for it in pending)
        if self.enough_at == inf and self._is_enough(pending, web_pending):
            self.enough_at = now
        end = self._request.started_at + self._request.deadline
        return [min(end, self._limit(it, web_pending, now)) for it in pending]

    def cap(self, provider: ConfiguredProvider) -> float:
        """The most that the mode waits for this provider, once there are rows."""
        return self._limits.grounded_cap if provider.grounded else self._limits.cap

    @property
    def lacks_the_web(self) -> bool:
        return self._balanced and not self._web_hits

    def does_not_need(self, provider: ConfiguredProvider) -> bool:
        """Whether this is a paper index, and the web's answer shows that no paper was wanted."""
        if not (self._balanced and provider.papers and self._web_hits):
            return False
        if self._everyday is None:
            self._everyday = is_everyday(self._request.query, self._web_hits)
        return self._everyday

    def _is_enough(self, pending: Collection[Progress], web_pending: bool) -> bool:
        """Providers with half the weight have given rows. Papers alone do not replace the web."""
        if self._limits.grace == inf or not self._any_rows or (web_pending and not self._web_hits):
            return False
        working = (it.result.provider for it in pending if not it.hold or it.hold.is_retry)
        return self._heard_weight >= sum(it.weight for it in working if not it.grounded)

    def _limit(self, it: Progress, web_pending: bool, now: float) -> float:
        provider, hold = it.result.provider, it.hold
        needed = self._is_needed(provider, web_pending)
        if hold and not hold.is_retry:
            return self._while_queued(provider, hold, needed)
        limit = self._while_working(it, needed)
        if hold and hold.earliest >= limit:
            return 0
        if provider.papers and self._balanced and now < self._web_rows_at + BRIEF_GRACE:
            return min(limit, self._web_rows_at + BRIEF_GRACE)  # and then look again
        return 0 if self.does_not_need(provider) else limit

    def _is_needed(self, provider: ConfiguredProvider, web_pending: bool) -> bool:
        """Whether the search has no answer without it."""
        if self._request.query.vertical != "scholar" and (web_pending or self._web_is_asked):
            return provider.web and not self._web_hits
        return not self._any_rows

    def _while_working(self, it: Progress, needed: bool) -> float:
        provider, timing, started_at = it.result.provider, it.timing, self._request.started_at
        sent_at = started_at if it.sent_at == inf else it.sent_at
        cap = (sent_at if self._batch else started_at) + self.cap(provider)
        # A paper index may have queued until after enough had arrived.
        grace = max(self.enough_at, sent_at if provider.papers else 0) + self._limits.grace
        if not self._balanced:
            return cap if provider.grounded else min(cap, grace)
        if timing.in_doubt or not self._any_rows:
            return inf  # its own timeout ends it
        if needed:
            return max(cap, sent_at + timing.usual)
        if self._batch or self.enough_at == inf:
            return cap
        limit = cap if provider.grounded else min(cap, max(grace, sent_at + timing.usual))
        return min(limit, sent_at + timing.overdue)

    def _while_queued(self, provider: ConfiguredProvider, hold: Hold, needed: bool) -> float:
        request = self._request
        paced = hold.outcome.reason == "paced"
        paced_papers = provider.papers and paced
        if self._batch and (needed or (paced_papers and asks_for_papers(request.query))):
            longest = min(request.deadline, inf if paced or request.has_backlog else BRIEF_OUTAGE)
            return inf if hold.earliest < request.started_at + longest else 0
        if self._batch and request.mode != "thorough":
            return 0
        longest = self.cap(provider)
        if longest == inf or (self._balanced and (needed or not self._any_rows)):
            longest = provider.timeout
        limit = request.started_at + min(longest, request.deadline)
        if self.enough_at == inf and not self.does_not_need(provider):
            return limit if hold.earliest < limit else 0
        limit = min(limit, self.enough_at + self._limits.grace)
        wanted = paced_papers and hold.expected < limit and not self.does_not_need(provider)
        return limit if wanted else 0
