"""Made-up pages, news and papers. Each says that it is a sample, and lives on example.org."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any
from zlib import crc32

from fansearch.testing.demo.section import Section
from fansearch.testing.messages import Collection

BLOCKED = "https://members.example.org/honey-bees"

_NOTE = "This is a sample, made up for the fansearch demo. Do not cite it."
_WINTER = """\
Honey bees do not hibernate. In winter they form a tight cluster around the queen, and shiver \
their flight muscles to keep it warm.

## Food

The cluster moves slowly over the combs and lives on the honey that the bees stored in summer. \
More colonies starve in early spring than freeze in winter.

## Damp

Warm air from the cluster condenses under a cold roof, so a hive needs a little ventilation."""
_DANCE = """\
Honey bees tell each other where to find food by a waggle dance on the comb.

## Methods

Marked bees are trained to feeders at known distances. Their dances are filmed through the glass \
wall of an observation hive.

## Results

The angle of the dance to the vertical gives the direction of the food relative to the sun. \
A longer waggle means a longer flight."""
_INSPECTION = """\
Inspect a hive of honey bees on a warm, still day, when most foragers are out.

## What to look for

Eggs show that the queen was laying within the last three days. Look for stores of honey and \
pollen, and for queen cells, which warn of a swarm.

## Afterwards

Put the frames back in their order, and note the date and what you saw."""
_SWARM = """\
A swarm of honey bees is a colony that is looking for a new home. It rests on a branch while \
scouts search for a cavity, and it seldom stings."""
_HARVEST = """\
Honey is ripe once the bees have capped its cells with wax. Keepers of honey bees take only the \
surplus, and leave enough for the winter."""
_MITES = "Varroa mites feed on honey bees and spread viruses among them. Count them every month."
_RETRACTED = "This paper on honey bees claims nothing. It shows how a retracted paper is marked."


def on_honey_bees() -> Iterator[Section]:
    """One of each kind of row that the documentation cannot show."""
    site, news, papers = (f"https://{name}.example.org" for name in ("www", "news", "papers"))
    yield _sample("web", f"{site}/winter", "How honey bees survive the winter", _WINTER, 40)
    yield _sample("web", f"{site}/inspection.pdf", "Inspecting honey bees (PDF)", _INSPECTION, 700)
    yield _sample("web", BLOCKED, "Mites in the hive (a blocked page)", _MITES, 200)
    yield _sample("news", f"{news}/swarms", "Why honey bees swarm", _SWARM, 0)
    yield _sample("news", f"{news}/harvest", "Taking honey, and leaving bees enough", _HARVEST, 12)
    yield _sample("papers", f"{papers}/dance", "The waggle dance of honey bees", _DANCE, 1500)
    yield _sample(
        "papers", f"{papers}/counting", "Can honey bees read?", _RETRACTED, 900, retracted=True
    )


def retold(entry: Section, collection: Collection) -> Section:
    """An entry of the documentation as news or as a paper, so that any of its topics has some."""
    name = f"{entry.page.rpartition('/')[2].removesuffix('.html')}/{entry.anchor}".rstrip("/")
    days_old = crc32(name.encode()) % (40 if collection == "news" else 3000)
    url = f"https://{collection}.example.org/{name}"
    return _sample(collection, url, entry.title, entry.text, days_old)


def _sample(
    collection: Collection, url: str, title: str, text: str, days_old: int, **facts: Any
) -> Section:
    facts["published"] = (datetime.now(UTC).date() - timedelta(days_old)).isoformat()
    if collection == "news":
        facts["venue"] = "Sample News"
    if collection == "papers":
        facts["venue"], facts["authors"] = "Journal of Samples", ["Sample Research Group"]
        facts["citations"], facts["pdf_url"] = days_old // 20, f"{url}.pdf"
    kind = {"news": "news", "papers": "paper"}.get(collection, "page")
    return Section(url, "", f"Sample {kind}: {title}", f"{_NOTE}\n\n{text}", collection, facts)
