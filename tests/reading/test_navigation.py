"""Outlines, sections, pages and fragments."""

import pytest

from fansearch.reading import limits
from fansearch.reading.navigation import overview
from fansearch.tokens import count_tokens

pytestmark = pytest.mark.anyio


def prose(word):
    return "".join(f"<p>The {word} was noted on day {n} of the season.</p>" for n in range(30))


PAGE = f"""<!doctype html><title>Bees</title><main><article><h1>Bees</h1>{prose("lead")}
<h2 id="sec-1">1 Introduction</h2>{prose("aim")}
<h2 id="größe">2. Materials and Methods</h2>{prose("method")}
<h3>2.1 Hives</h3>{prose("hive")}<pre><code># Not a heading</code></pre>
<h3>2.2 Notes</h3>{prose("first note")}
<h2>3 Results</h2>{prose("result")}
<h3>3.1 Notes</h3>{prose("second note")}
<dl><dt id="Hive">class Hive</dt><dd><p>A box for bees to live in.</p>
<dl><dt id="Hive.open">open()</dt><dd><p>Lifts the lid of the box.</p></dd></dl></dd>
<dt id="Smoker">class Smoker</dt><dd><p>Calms the bees down.</p></dd></dl>
</article></main>"""


@pytest.fixture
def url(site):
    return site.add("/", PAGE, "text/html; charset=utf-8")


async def test_a_cut_text_has_an_outline_whose_offsets_lead_to_the_headings(reader, url):
    whole = await reader.extract(url)
    assert not whole.keys() & {"outline", "total_tokens"}
    for options in ({}, {"query": "hive"}):
        cut = await reader.extract(url, max_tokens=200, **options)
        assert cut["total_tokens"] == count_tokens(whole["content"])
        assert [entry["level"] for entry in cut["outline"]] == [1, 2, 2, 3, 3, 2, 3]
    for entry in cut["outline"]:
        there = await reader.extract(url, offset=entry["offset"], max_tokens=50)
        assert there["content"].startswith(f"{'#' * entry['level']} {entry['heading']}\n")


@pytest.mark.parametrize(
    "name",
    [
        "2. Materials and Methods",
        " materials AND methods ",
        '"Methods"',
        "## Methods",
        "2",
        2,
        "§2",
    ],
)
async def test_a_section_comes_with_its_subsections_and_no_more(reader, url, name):
    part = await reader.extract(url, section=name)
    assert part["section"] == "2. Materials and Methods"
    assert part["content"].startswith("## 2. Materials")
    assert part["content"].rstrip().endswith("first note was noted on day 29 of the season.")
    assert "next_offset" not in part


async def test_a_long_section_is_read_in_parts_and_searched_alone(reader, url):
    parts, offset = [], 0
    while offset is not None:
        part = await reader.extract(url, section="Methods", max_tokens=300, offset=offset)
        parts.append(part["content"])
        offset = part.get("next_offset")
    assert len(parts) > 2
    assert "".join(parts) == (await reader.extract(url, section="Methods"))["content"]
    found = await reader.extract(url, section="Results", query="hive day 7", max_tokens=100)
    assert "hive was" not in found["content"]


async def test_namesakes_are_told_of(reader, url):
    first = await reader.extract(url, section="Notes")
    second = await reader.extract(url, offset=int(first["note"].split()[-1].rstrip(".")))
    assert (first["section"], second["content"][:13]) == ("2.2 Notes", "### 3.1 Notes")


async def test_an_unknown_section_lists_the_nearest(reader, site, url):
    failure = await reader.extract(url, section="Resluts")
    assert (failure["success"], failure["error_type"]) == (False, "unknown_section")
    assert "'Resluts'. The nearest: \"3 Results\"" in failure["error"]
    flat = await reader.extract(site.add("/flat", "Only text", "text/plain"), section="Results")
    assert "no headings" in flat["error"]


@pytest.mark.parametrize(
    ("fragment", "holds", "lacks"),
    [
        ("sec-1", "The aim", "The method"),
        ("gr%C3%B6%C3%9Fe", "The hive", "The result"),
        ("21-hives", "The hive", "first note"),
        ("Hive", "Lifts the lid", "Calms"),
        ("Hive.open", "Lifts the lid", "A box"),
    ],
)
async def test_a_fragment_selects_its_section(reader, url, fragment, holds, lacks):
    content = (await reader.extract(f"{url}#{fragment}"))["content"]
    assert (holds in content, lacks in content, "The lead" in content) == (True, False, False)


async def test_a_fragment_never_keeps_the_rest_from_a_reader(reader, url, rows):
    whole = (await reader.extract(url))["content"]
    unknown = await reader.extract(url + "#comment-7")
    assert (unknown["content"], "#fragment" in unknown["note"]) == (whole, True)
    elsewhere = whole.index("## 3 Results")
    assert (await reader.extract(url + "#sec-1", offset=elsewhere))["content"] == whole[elsewhere:]
    rows["ab12"] = {"url": url + "#sec-1"}
    assert (await reader.extract("ab12"))["content"] == whole


async def test_one_page_of_a_pdf(reader, site, url, make_pdf):
    pdf = site.add("/a.pdf", make_pdf("Eggs", "Larvae", "Pupae"))
    for part in (await reader.extract(pdf, page="2"), await reader.extract(pdf + "#page=2")):
        assert (part["page"], part["content"].split()) == (2, ["[Page", "2]", "Larvae"])
    beyond = await reader.extract(pdf, page=7)
    assert (beyond["error_type"], "pages 1 to 3" in beyond["error"]) == ("unknown_page", True)
    assert "no page numbers" in (await reader.extract(url, page=1))["error"]
    for bad in ({"page": 0}, {"page": True}, {"page": 1, "section": "Eggs"}):
        with pytest.raises(ValueError, match="page"):
            await reader.extract(pdf, **bad)


def test_a_huge_outline_keeps_its_top_levels_and_spans_the_document():
    chapter = "[Page {0}]\n\n# Chapter {0}\n\n" + "## Part\n\nText\n\n" * 50
    outline = overview("".join(map(chapter.format, range(1, 11))))["outline"]
    assert len(outline) == limits.OUTLINE_HEADINGS
    assert [entry["page"] for entry in outline if entry["level"] == 1] == list(range(1, 11))
    assert (outline[-1]["level"], outline[-1]["page"]) == (2, 10)


async def test_a_plain_read_says_that_comments_were_left_out(reader, site):
    article = '<script type="application/ld+json">{"@type": "NewsArticle"}</script>' + PAGE
    words = "Mine swarmed twice last year, and both times they settled in the same old apple tree."
    comment = f"<div class=comment><time>May</time><p>{words}</p></div>"
    url = site.add("/", f"{article}<div id=comments>{comment}</div>")
    assert "Comments or reviews" in (await reader.extract(url))["note"]
    assert "swarmed" in (await reader.extract(url, query="swarmed"))["content"]
