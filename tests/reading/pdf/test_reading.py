import json
import re
from collections import Counter

import pytest

from fansearch import to_markdown
from fansearch.reading import limits

pytestmark = pytest.mark.anyio

PICTURE = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q "
STAMP = b"BT /F 8 Tf 20 20 Td (Scanned by a phone) Tj ET"
LOCK = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)


def test_pages_are_numbered_and_broken_words_mended(make_pdf):
    first = "A well-known hive is on the moun-\ntain, with C-\nrich soil and well-\nknown bees."
    assert to_markdown(make_pdf(first, PICTURE, "The end.")) == (
        "[Page 1]\n\nA well-known hive is on the mountain, with C-rich soil and well-known bees."
        "\n\n[Page 2]\n\n(This page has no text layer.)\n\n[Page 3]\n\nThe end."
    )


def test_what_cannot_be_read_is_named(make_pdf, monkeypatch):
    monkeypatch.setattr(limits, "PDF_PAGES", 2)
    for data, cause in (
        (make_pdf(PICTURE), "scanned"),
        (make_pdf(PICTURE + STAMP), "scanned"),
        (make_pdf("Secret", trailer=LOCK), "encrypted"),
        (make_pdf("Cut short")[:90], "damaged"),
        (make_pdf("a", "b", "c"), "over 2 pages"),
        (b"<p>" * limits.PAGE_BYTES, "over 10 MB"),
    ):
        with pytest.raises(ValueError, match=cause):
            to_markdown(data)


def test_a_page_about_pdfs_is_not_one():
    assert to_markdown(b"<p>Files start with %PDF-1.7 always") == "Files start with %PDF-1.7 always"


async def test_pdfs_read_at_once_match_those_read_alone(reader, site, make_pdf):
    title = b"BT /F 20 Tf 50 700 Td (Paper on bees) Tj /F 9 Tf 0 -30 Td (by someone) Tj ET"
    files = [make_pdf(title, *(f"Page {n} of {copy}" for n in range(9))) for copy in range(20)]
    kinds = ("application/octet-stream", "text/html")
    urls = [site.add(f"/get?id={n}", data, kinds[n % 2]) for n, data in enumerate(files)]
    broken = site.add("/broken", files[0][:90])
    failure, *pages = await reader.extract_many([broken, *urls])
    assert failure["error_type"] == "broken_pdf"
    assert [page["content"] for page in pages] == [to_markdown(data) for data in files]
    assert {(page["title"], page["content_type"]) for page in pages} == {
        ("Paper on bees", "application/pdf")
    }
    assert len(site.requests) == 21


def test_word_recall_on_real_papers(shared):
    def words(text):
        return Counter(re.findall(r"\w+", text.casefold()))

    lines = (shared / "reading/index.jsonl").read_text(encoding="utf-8").splitlines()
    papers = [entry for entry in map(json.loads, lines) if entry["type"] == "pdf"]
    assert papers
    for paper in papers:
        gold = words(paper["gold_text"])
        found = words(to_markdown((shared / "reading" / paper["file"]).read_bytes()))
        assert (gold & found).total() / gold.total() > 0.95
