"""What not waiting for the paper indexes costs: the judged sets, through the real wait policy."""

from statistics import fmean

from msgspec.structs import replace

from benchmarks.ranking.judged import SETS, Case
from benchmarks.speed.latency_model import PROVIDERS, replay
from benchmarks.tables import print_table
from fansearch.engine.request import SearchRequest
from fansearch.hit import Hit
from fansearch.ranking.listing import Listing
from fansearch.ranking.pipeline import rank_listings

ABOUT_PAPERS = ("scifact", "cranfield")  # their URLs are made up, where real ones would show it


def report(sets: list[list[Case]]) -> None:
    """The web takes 1 s, and the paper indexes 3 s."""
    rows = []
    for place, cases in enumerate(sets):
        name = SETS[place % len(SETS)]
        full, heard, cut = zip(*(_replayed(it, name in ABOUT_PAPERS) for it in cases), strict=True)
        label = name + ", keyless" * (place >= len(SETS))
        rows.append([label, f"{fmean(full):.3f}", f"{fmean(heard):.3f}", f"{fmean(cut):.0%}"])
    print_table(("Set", "Waiting for all", "Balanced", "Searches cut short"), rows)


def _replayed(case: Case, about_papers: bool) -> tuple[float, float, bool]:
    query, listings = case.prepared
    hits = {it.provider: [_linked(h) if about_papers else h for h in it.hits] for it in listings}
    seconds = {name: 3 if PROVIDERS[name].papers else 1 for name in hits}
    _, heard = replay(SearchRequest(query, 0.0), hits, seconds)

    def ndcg(some: list[Listing]) -> float:
        return case.ndcg([row["url"] for row in rank_listings(query, some).rows])

    return ndcg(listings), ndcg([it for it in listings if it.provider in heard]), heard != {*hits}


def _linked(hit: Hit) -> Hit:
    return replace(hit, url=f"https://doi.org/10.5555/{hit.url.rpartition('/')[2]}")
