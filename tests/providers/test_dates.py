"""Dates that engines show in the language of the search."""

import subprocess
import sys

import pytest

DAY = "2019-03-14"


def published(asked, snippet):
    body = {"results": [{"url": "https://example.org", "title": "Tides", "content": snippet}]}
    return asked.parse(body).hits[0].published


@pytest.mark.parametrize(
    ("language", "shown", "iso"),
    [
        ("en", "Mar 14, 2019", DAY),
        ("en", "2019-03-14", DAY),
        ("de", "14. März 2019", DAY),
        ("de", "04.03.2019", "2019-03-04"),
        ("fr", "1er févr. 2019", "2019-02-01"),
        ("es", "14 de marzo de 2019", DAY),
        ("pt", "14 de mar. de 2019", DAY),
        ("ru", "14 мар. 2019\u202fг.", DAY),
        ("hu", "2019. márc. 14.", DAY),
        ("vi", "14 thg 3, 2019", DAY),
        ("he", "14 במרץ 2019", DAY),
        ("th", "14 มี.ค. 2562", DAY),
        ("ar", "١٤\u200f/٠٣\u200f/٢٠١٩", DAY),
        ("zh", "2019年3月14日", DAY),
        ("ja", "2019/03/14", DAY),
        ("ko", "2019. 3. 14.", DAY),
        ("ko", "2019년 3월 14일", DAY),
        ("en", "3 days ago", "2026-06-12"),
        ("de", "vor 3 Tagen", "2026-06-12"),
        ("fr", "il y a 2 mois", "2026-04"),
        ("es", "hace 5 años", "2021"),
        ("no", "for 2 timer siden", "2026-06-15T10:34:56+00:00"),
        ("ro", "acum 2 ani", "2024"),
        ("ja", "3 日前", "2026-06-12"),
        ("zh", "3天前", "2026-06-12"),
    ],
)
def test_a_date_is_read_whether_or_not_its_language_was_named(language, shown, iso, ask):
    for options in ({"language": language}, {"after": "2024-06-01"}):
        assert published(ask("searxng", **options), f"{shown} — Text") == iso
    row = {"link": "https://example.org", "date": shown}
    assert ask("serper", language=language).parse({"organic": [row]}).hits[0].published == iso


@pytest.mark.parametrize(
    ("shown", "language", "iso"),
    [
        ("14 listopada 2019", "pl", "2019-11-14"),
        ("14 listopada 2019", "hr", "2019-10-14"),
        ("14 listopada 2019", None, None),
        ("04/03/2019", "fr", "2019-03-04"),
        ("04/03/2019", None, None),
        ("vor einem Tag", "de", "2026-06-14"),
    ],
)
def test_the_language_settles_what_could_be_two_dates(shown, language, iso, ask):
    assert published(ask("searxng", language=language), f"{shown} · Text") == iso


def test_a_chinese_date_needs_no_dash(ask):
    for rest in (" 潮汐表", "— 潮汐表", ""):
        assert published(ask("searxng"), f"2019年3月14日{rest}") == DAY


@pytest.mark.parametrize("language", [None, "de", "pt"])
@pytest.mark.parametrize(
    "snippet",
    [
        "Top 10 tips — for the beach",
        "3 Tage — Kurzurlaub an der Küste",
        "Heute — die Nachrichten",
        "März 2019 — ein Rückblick",
        "1 out of 2000 - the odds",
        "14 March 1879 — Einstein is born",
        "4 May 2019 - 6 May 2019, in Oslo",
        "14. März 2031 — die nächste Tagung",
        "2019 - 20 - the season",
        "2019年3月14日に発表された",
        "Am 14. März 2019 kam die Flut",
    ],
)
def test_other_text_is_no_date(snippet, language, ask):
    assert published(ask("searxng", language=language, after="2024"), snippet) is None


def test_a_plain_search_loads_no_date_library():
    program = """
import sys
from fansearch.providers.common.dates import leading_date, shown_date
from fansearch.query.parse import parse_query
query = parse_query("tides")
for start in ("Top 10 tips", "Chapter 3 notes", "Mar 4, 2025", "2 days ago", "2019年3月14日"):
    leading_date(start + " — text", query)
assert shown_date("unknown", query) is None
assert "dateparser" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
