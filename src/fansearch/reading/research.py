"""One `research()` call: its sources, read while the search runs, and their best passages."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from anyio import current_time, to_thread

from fansearch.hit import Row
from fansearch.query.identifiers import is_about, split_identifiers
from fansearch.query.parse import parse_query
from fansearch.ranking.identity import row_id
from fansearch.ranking.words import fold, positions, terms_of
from fansearch.reading.chooser import Chooser
from fansearch.reading.document import Document, Unreadable
from fansearch.reading.evidence import Evidence, Research
from fansearch.reading.fetching.fetcher import Fetcher
from fansearch.reading.fetching.guard import without_login
from fansearch.reading.fetching.source import Provenance, Source, within
from fansearch.reading.fetching.target import Target, Targets, standing_of
from fansearch.reading.fetching.top_sources import TopSources, sources_wanted
from fansearch.reading.navigation import Part, select
from fansearch.reading.passages.preparing import Prepared
from fansearch.reading.replies import caveats, known, why
from fansearch.reading.sanitize import sanitized
from fansearch.results import Results

if TYPE_CHECKING:
    from fansearch.live_search import LiveSearch

_CHOOSING_SECONDS = 0.05  # kept back from the deadline, to choose among what was read
_GLANCE_CHARACTERS = 50_000
_LATE = "It rose with Gemini's late answer, and was not waited for. Read it by its id."
_UNRESOLVED = "Gemini's link hides the page's address, so it was not followed."


class _Read(NamedTuple):
    """A source that was read, with its passages."""

    source: Source
    passages: Prepared
    part: Part  # of the document, where a #fragment names one


@dataclass
class Researcher:
    """Answers one `query`, within `max_tokens` and by the time `end`."""

    fetcher: Fetcher
    chooser: Chooser
    query: str
    max_tokens: int
    end: float
    fresh: bool

    def __post_init__(self) -> None:
        self._words = words_of(self.query)
        self._titles: list[str] | None = None  # what is asked, where the query only names papers
        self._reading_end = self.end - _CHOOSING_SECONDS

    async def from_search(self, search: "LiveSearch") -> Research:
        """The providers' text stands for a page that cannot be read."""
        wanted = sources_wanted(self.max_tokens)
        papers, self._words = split_identifiers(self._words)  # they chose the sources
        if not any(map(str.isalnum, self._words)):
            self._titles = []
        with TopSources(self._read_row, wanted, self._reading_end) as top:
            await top.read_ahead(search)
            results, is_late = search.task.result(), search.held_up_by_model
            rows = top.in_hand_first(results, self._is_useful) if is_late else results
            tried = await top.finish(rows)
        ids = {row["id"] for row, _ in tried}
        passed_over = [row for row in results[:wanted] if row["id"] not in ids]
        sources, failed = [], [_failure(row, Unreadable("late", _LATE)) for row in passed_over]
        for row, outcome in tried:
            named = self._titles is not None or any(is_about(row, it) for it in papers)
            if isinstance(outcome, _Read):
                sources.append(Evidence(_about(row, outcome.source), outcome.passages, named))
                continue
            failed.append(_failure(row, outcome))
            if (source := _from_providers(row, results, outcome)) is not None:
                passages = await self._prepare(source, row.get("title", ""))
                sources.append(Evidence(_about(row, source), passages, named))
        return await self._choose(results, sources, failed)

    async def from_urls(self, urls: Sequence[str], targets: Targets) -> Research:
        """Each is read or listed as failed, and none is left out for matching poorly."""

        async def read(url: str) -> tuple[Row, _Read | Unreadable]:
            shown = without_login(url.strip())[:500]
            row = {"id": row_id(shown), "url": shown}
            try:
                target = await targets.find(url)
                row = {"id": target.id, "url": without_login(target.url.href)}
                return row, await self._read(target)
            except Unreadable as failure:
                return row, failure

        sources, failed = [], []
        tried = {
            (row["id"], it.part if isinstance(it, _Read) else None): (row, it)
            for row, it in await asyncio.gather(*map(read, urls))
        }
        for row, outcome in tried.values():
            if isinstance(outcome, _Read):
                about = _about(row, outcome.source, outcome.part.note)
                sources.append(Evidence(about, outcome.passages, named=True))
            else:
                failed.append(_failure(row, outcome))
        return await self._choose(Results(query=self.query, answered=True), sources, failed)

    async def _read_row(self, row: Row) -> _Read:
        if "unresolved" in row:
            raise Unreadable("unresolved", _UNRESOLVED)
        return await self._read(Target.of_row(row), row.get("title", ""), hasty=True)

    async def _read(self, target: Target, title: str = "", *, hasty: bool = False) -> _Read:
        with within(self._reading_end - current_time()):
            source = await self.fetcher.full_text(target, fresh=self.fresh, hasty=hasty)
            part = Part()
            if target.fragment:
                source, part = await to_thread.run_sync(_narrowed, source, target.fragment)
            return _Read(source, await self._prepare(source, title), part)

    async def _prepare(self, source: Source, title: str) -> Prepared:
        """Where the query has no words, as `cites:ID`, a source's title stands for them."""
        if self._titles is None:
            return await self.chooser.prepare(source.document, self._words)
        self._titles.append(title)
        return await self.chooser.prepare(source.document, title)

    async def _choose(
        self, results: Results, sources: list[Evidence], failed: list[dict[str, Any]]
    ) -> Research:
        seconds = self.end - current_time()
        words = " ".join(self._titles or [self._words])
        budget = self.max_tokens
        return await self.chooser.research(results, words, sources, failed, budget, seconds)

    def _is_useful(self, read: _Read) -> bool:
        """Whether the text has half of the question's words."""
        text = [fold(read.source.document.markdown[:_GLANCE_CHARACTERS])]
        found = [positions(term, text)[0] >= 0 for term in terms_of(self._words)]
        return 2 * sum(found) >= len(found)


def words_of(query: str) -> str:
    """Without operators: `site:example.org` says nothing about which passage is wanted."""
    try:
        return parse_query(query).text
    except ValueError:
        return query.strip()


def _narrowed(source: Source, fragment: str) -> tuple[Source, Part]:
    """With only the section or page that the fragment names, if it names one."""
    document = source.document
    part = select(document, None, None, fragment)
    if not (part.start or part.end):
        return source, Part()
    text = document.markdown[part.start : part.end]
    return replace(source, document=replace(document, markdown=text, aside="")), part


def _from_providers(row: Row, results: Results, failure: Unreadable) -> Source | None:
    """What the providers sent of the page, longest first and each part once; never a model's."""
    own = "" if "snippet_generated" in row else row.get("snippet", "")
    kept: dict[str, str] = {}
    for text in sorted(results.texts.get(row["id"], [own]), key=len, reverse=True):
        words = " ".join(fold(text).split())
        if words and not any(words in longer for longer in kept):
            kept[words] = text
    document = sanitized(Document("\n\n".join(kept.values())))
    provenance = Provenance(from_provider=True, standing=failure.standing)
    return Source("", row["url"], document, "text/plain", provenance) if kept else None


def _about(row: Row, source: Source, note: str | None = None) -> dict[str, Any]:
    """The row may have learnt of a retraction since its read began."""
    document, provenance = source.document, source.provenance
    standing = tuple(dict.fromkeys(standing_of(row) + provenance.standing))
    source = replace(source, provenance=replace(provenance, standing=standing))
    url = source.url if provenance.is_copy else row["url"]  # the note speaks of "the URL given"
    about = {"id": row["id"], "url": url, "title": row.get("title") or document.title}
    about |= known(published=row.get("published") or document.published)
    return about | caveats(source, note)


def _failure(row: Row, failure: Unreadable) -> dict[str, Any]:
    return {"id": row["id"], "url": row["url"]} | why(failure)
