"""What a model is told beside a search's rows or a page's text.

`notice()` and `nothing_to_cite()` hold our words alone. `reports()` may quote providers, so it
belongs between untrusted tags.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from fansearch.errors import NOT_SEARCHED
from fansearch.query.identifiers import Identifier, listing, split_identifiers
from fansearch.query.relations import Relations, split_relations
from fansearch.standing import MARKS
from fansearch.untrusted import as_text, quoted

if TYPE_CHECKING:
    from fansearch.results import Outcome, Results

_REGISTRIES = {"doi": "crossref", "arxiv": "arxiv"}  # who can tell that an identifier is not in use
_CITATION_INDEXES = {"openalex": "pmcid", "europepmc": "arxiv"}  # with the ids that each lacks
_RETRY = "Try again later"
_SPENT = "The daily limit is reached, so trying again today will not help; tell the user."
_LONGEST_REPORT = 380  # characters
_ENOUGH_ROWS = 5  # with this many, what one provider missed is not worth a model's attention


def with_note(page: Mapping[str, Any]) -> str:
    """A read's text, led by its note, for a host whose pages have no place for one."""
    return "\n\n".join(filter(None, (page.get("note"), page["content"])))


def preface(results: Results) -> str:
    """All that goes before the rows: our own words, and then the providers' reports."""
    return "\n\n".join(filter(None, (lead(results), quoted(reports(results)))))


def lead(results: Results) -> str:
    """The notice, and what it means if an answered search has no rows."""
    if results or not results.answered:
        return notice(results)
    return f"{notice(results)} {nothing_to_cite(results)}".lstrip()


def notice(results: Results) -> str:
    """One line on whatever keeps the rows from being the whole truth; empty if nothing does."""
    return " ".join([*_outages(results), *remarks(results)])


def _outages(results: Results) -> Iterator[str]:
    if not results.searched:
        yield f"NOT SEARCHED. {NOT_SEARCHED}"
        yield from _who_could(results)
        return
    if not results.answered:
        yield "SEARCH UNAVAILABLE: this is an outage, not a sign that nothing exists."
        if results:
            yield "No web provider answered, so the rows are incomplete."
        spent = {it.status for it in results.providers.values() if it.failed} == {"over_budget"}
        yield _SPENT if spent else f"{_RETRY}, or tell the user."
    if failed := [f"{name} ({_label(it)})" for name, it in results.providers.items() if it.failed]:
        yield f"No answer from {'; '.join(failed)}."


def _label(outcome: Outcome) -> str:
    plain = outcome.reason in (None, outcome.status, "rate_limit")
    return outcome.status if plain else f"{outcome.status}, {outcome.reason}"


def remarks(results: Results) -> Iterator[str]:
    """What a reader should know of the answers that did come."""
    outcomes = results.providers
    if names := _names(results, lambda it: it.reason == "partial"):
        yield f"Only part of an answer from {names}."
    if names := _names(results, lambda it: it.reason == "off_topic"):
        yield f"The rows from {names} look unrelated to the query."
        if names == _names(results, lambda it: it.count > 0):
            yield "No other rows came."
    if names := _names(results, lambda it: it.stand_in):
        yield f"No web provider is set up, so the query went to {names}, without a key."
    yield from _paper_remarks(results)
    yield from _filter_remarks(results)
    if dropped := sum(outcome.dropped for outcome in outcomes.values()):
        yield f"Dropped {dropped} row{'s' * (dropped > 1)} that broke a filter."
    if any(row.get("undated") for row in results):
        yield "Rows marked undated may lie outside the dates asked for."


def _paper_remarks(results: Results) -> Iterator[str]:
    totals = [(it.total, name) for name, it in results.providers.items() if it.total]
    if results and totals and (most := max(totals))[0] > len(results):
        yield f"{most[1]} counts {most[0]} such papers; add words or dates to see others."
    papers = _papers(results) if results and not _relations(results).citation else ()
    if papers and any(not results.providers[name].count for name in _witnesses(results)):
        which = "that paper" if len(papers) == 1 else "one of those papers"
        yield f"Its registry has no {as_text(listing(papers))}, so no row is {which}."
    for flag, mark in MARKS.items():
        if ids := [row["id"] for row in results if row.get(flag)]:
            yield f"{mark}: {', '.join(ids)}."


def _who_could(results: Results) -> Iterator[str]:
    """The indexes that are off, and that know citations or PubMed's ids."""
    citation, known = _relations(results).citation, results.providers
    schemes = {paper.scheme for paper in _papers(results)}
    able = [name for name, lacking in _CITATION_INDEXES.items() if lacking not in schemes]
    off = [name for name in able if name not in known or known[name].reason == "off"]
    if citation and citation.row_id and any(citation.row_id in it.detail for it in known.values()):
        return  # the row is what is missing
    if off and (citation or schemes & {"pmid", "pmcid"}):
        what = "follow citations" if citation else "look it up"
        yield f"Enable {' or '.join(off)} to {what}: name it in FANSEARCH_EXTRA_PROVIDERS."


def _relations(results: Results) -> Relations:
    try:
        return split_relations(results.query)
    except ValueError:  # in `Results` that a caller made
        return Relations((), None, results.query)


def _papers(results: Results) -> tuple[Identifier, ...]:
    """Those that the query names, to look up or to follow."""
    _, citation, rest = _relations(results)
    return (citation.paper,) if citation and citation.paper else split_identifiers(rest)[0]


def _filter_remarks(results: Results) -> Iterator[str]:
    few = _has_few_rows(results)
    ignored, unsent = [], []
    for name, outcome in results.providers.items():
        for kind, handling in outcome.filters.items():
            if handling == "not_honoured" and outcome.count > outcome.dropped:
                ignored.append((kind, name))
            elif handling != "native" and few and (outcome.dropped or not results):
                unsent.append((kind, name))
    for kind, names in _grouped(ignored):
        yield f"The {kind} filter was not honoured by {names}."
    for kind, names in _grouped(unsent):
        yield f"The {kind} filter could not be passed to {names}."


def nothing_to_cite(results: Results) -> str:
    """What a search without rows shows. It claims "no results" only where that is true."""
    if not results.searched:
        return "There is nothing to cite, as nothing was searched."
    if not results.answered:
        return "There is nothing to cite: the search failed, which does not mean nothing exists."
    if found_nothing(results):
        asked = ", ".join(_witnesses(results))
        return f"No results found. The question went to {asked}, and there is nothing to cite."
    return f"No rows to show, which does not mean that nothing exists. {_what_to_try(results)}"


def found_nothing(results: Results) -> bool:
    """Whether a provider was asked the whole question, and none had a row, usable or not."""
    outcomes = results.providers.values()
    lost_rows = any(it.count or it.dropped or it.reason == "partial" for it in outcomes)
    return results.answered and not (results or lost_rows) and bool(_witnesses(results))


def _witnesses(results: Results) -> list[str]:
    """Those whose empty answer counts. For an identifier, only its own registry's does."""
    needed = {_REGISTRIES.get(paper.scheme) for paper in _papers(results)}
    return [
        name
        for name, it in results.providers.items()
        if it.answered
        and not (it.caveat or it.reason == "partial" or _lacked_a_filter(it))
        and needed <= {name}
    ]


def _lacked_a_filter(outcome: Outcome) -> bool:
    return any(handling != "native" for handling in outcome.filters.values())


def _what_to_try(results: Results) -> str:
    outcomes = results.providers.values()
    asked, others = _names(results, lambda it: it.answered), list(_who_could(results))
    citation, reporters = _relations(results).citation, _names(results, lambda it: bool(it.caveat))
    if citation and reporters:
        return " ".join([f"The report from {reporters} says why.", *others])
    if not citation and (papers := _papers(results)):
        if any(it.dropped for it in outcomes):
            return "Try the identifier without the filter."
        advice = f"Try reading {as_text(papers[0].url)}"
        return " ".join([f"The identifier went to {asked}, which may lack it.", *others, advice])
    if reporters:
        return f"Try other words: the report from {reporters} says how."
    if names := _names(results, lambda it: it.reason == "partial" and not it.count):
        return f"The report from {names} says what was missed."
    if any(map(_lacked_a_filter, outcomes)):
        return "Try the filter as plain words of the query, or a larger max_results."
    return "Try a wider filter." if any(it.dropped for it in outcomes) else "Try other words."


def reports(results: Results) -> str:
    """The providers' details and caveats, one a line, as text. Those that agree share a line."""
    outcomes = results.providers
    said_already = "" if results.answered else f" {_RETRY}."
    failures = [
        (outcomes[name].detail.removesuffix(said_already), name)
        for name in results.failures
        if outcomes[name].detail and not (results.answered and _routine(outcomes[name]))
    ]
    said = _grouped([*failures, *caveats(results)])
    return "\n".join(as_text(f"{names}: {_short(text)}") for text, names in said)


def caveats(results: Results) -> Iterator[tuple[str, str]]:
    """What providers that answered say of their answers, each with the provider's name."""
    few = _has_few_rows(results)
    for name, outcome in results.providers.items():
        if outcome.reason == "partial" and outcome.detail:
            yield outcome.detail, name
        if outcome.caveat and (outcome.count or few):
            yield outcome.caveat, name


def _routine(outcome: Outcome) -> bool:
    return not outcome.failed or outcome.status == "late" or outcome.reason == "paced"


def _short(text: str) -> str:
    """A long one loses its middle: its end says what to do, and when to come back."""
    half = _LONGEST_REPORT // 2
    return text if len(text) <= _LONGEST_REPORT else f"{text[:half]}…{text[-half:]}"


def _has_few_rows(results: Results) -> bool:
    kept = sum(it.count - it.dropped for it in results.providers.values())
    return not results or kept < _ENOUGH_ROWS


def _names(results: Results, test: Callable[[Outcome], bool]) -> str:
    return ", ".join(name for name, outcome in results.providers.items() if test(outcome))


def _grouped(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Each distinct first part, with the names that share it."""
    groups: dict[str, list[str]] = {}
    for key, name in pairs:
        groups.setdefault(key, []).append(name)
    return ((key, ", ".join(names)) for key, names in groups.items())
