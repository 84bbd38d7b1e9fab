"""The CPU that merging and ranking cost, on made-up rows of real size."""

import random
from statistics import median
from time import process_time

from fansearch.hit import Hit, Kind
from fansearch.query.parse import parse_query
from fansearch.ranking.listing import Listing
from fansearch.ranking.pipeline import rank_listings

QUERY = parse_query("tidal turbine blade maintenance")
PROVIDERS: list[tuple[str, float, Kind, int]] = [  # the last is the length of a snippet
    ("serply", 1.2, "web", 150),
    ("serper", 1.2, "web", 150),
    ("searxng", 1.1, "web", 200),
    ("arxiv", 0.9, "papers", 1000),
    ("crossref", 0.8, "papers", 500),
    ("wikipedia", 0.6, "reference", 200),
    ("brave", 1.1, "web", 200),
]


def made_up(providers: int, rows: int, author: str = "") -> list[Listing]:
    """Web providers share about half of their pages. One text in three is not plain ASCII."""
    chance = random.Random(1)
    words = [
        "".join(chance.choices("etaoinshrdlucmfwyp", k=chance.randint(3, 9))) for _ in range(2000)
    ]
    words += QUERY.text.split() * 50 + ["the", "of", "and", "in"] * 150

    def text(length: int) -> str:
        ending = chance.choice(["", ".", " …"])
        return " ".join(chance.choices(words, k=length // 6)).capitalize() + ending

    def hit(name: str, kind: Kind, length: int, number: int) -> Hit:
        row = Hit(f"https://www.site{number}.example/guides/page-{number}", text(60))
        row.snippet, row.authors = text(length), (author,) if author else ()
        if kind == "papers":
            row.authors += tuple(" ".join(chance.sample(words[:2000], 2)).title() for _ in range(4))
            row.published = "2024-03-04"
        if name == "arxiv":
            row.url = f"https://arxiv.org/abs/2403.{number:05}v1"
            row.pdf_url = row.url.replace("abs", "pdf")
        elif name == "crossref":
            row.doi, row.citations = f"10.1234/tide.{number}", number
            row.url = f"https://doi.org/{row.doi}"
        elif name == "wikipedia":
            row.url = f"https://en.wikipedia.org/wiki/Page_{number}"
        return row

    return [
        Listing(
            name,
            weight,
            kind,
            [hit(name, kind, length, number) for number in chance.sample(range(2 * rows), rows)],
        )
        for name, weight, kind, length in PROVIDERS[:providers]
    ]


def milliseconds(listings: list[Listing], batch: int) -> float:
    times = []
    for _ in range(7):
        start = process_time()
        for _ in range(batch):
            rank_listings(QUERY, listings)
        times.append((process_time() - start) / batch * 1000)
    return median(times)


def report() -> None:
    print("| Rows | CPU, ms | Times the cost of 70 |\n| --- | --- | --- |")
    print(f"| 60 | {milliseconds(made_up(6, 10), 100):.2f} | |")
    for label, author in (("", ""), (", all by one author", "Wei Wang")):
        few = milliseconds(made_up(7, 10, author), 100)
        many = milliseconds(made_up(7, 1000, author), 1)
        print(f"| 70{label} | {few:.2f} | |\n| 7,000{label} | {many:.0f} | {many / few:.0f} |")
