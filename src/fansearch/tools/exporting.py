"""The search tool's reply as BibTeX, cut between entries."""

from bisect import bisect_left

from fansearch.bibtex import to_bibtex
from fansearch.notices import lead, reports
from fansearch.results import Results
from fansearch.text import together
from fansearch.tools.reply import Budget, ToolReply, brief_outcomes, clipped, with_reports


def bibtex_reply(results: Results, budget: Budget) -> ToolReply:
    """As many whole entries as fit. They take the place of the rows."""
    said = clipped(lead(results), budget.tokens // 2)
    reported = clipped(reports(results), budget.tokens // 8)
    data = Results(query=clipped(results.query, 40), answered=results.answered).to_dict()
    data["providers"] = brief_outcomes(results.to_dict()["providers"])
    if reported and budget.shown == "data":
        data["reports"] = reported

    def reply(count: int) -> ToolReply:
        entries = to_bibtex(results[:count])
        cut = f"Cut to fit max_tokens: {count} of {len(results)} entries."
        notice = together(said, budget.notes, cut if count < len(results) else None)
        text = with_reports(entries, reported)
        return ToolReply.of(notice, text, data | {"bibtex": entries}, is_error=not results.answered)

    counts = range(1, len(results) + 1)
    return reply(bisect_left(counts, True, key=lambda count: budget.excess(reply(count)) > 0))
