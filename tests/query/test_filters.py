from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.hit import Hit
from fansearch.query.dates import to_iso
from fansearch.query.filters import date_fit, screen
from fansearch.query.parse import parse_query

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)


def kept(text, *hits):
    return [hit.url for hit in screen(parse_query(f"bees {text}"), hits)]


@pytest.mark.parametrize(
    ("operators", "url", "passes"),
    [
        ("site:x.com", "https://x.com", True),
        ("site:x.com", "http://Docs.X.com.:8080/a", True),
        ("site:x.com", "https://notx.com/", False),
        ("site:x.com", "https://x.com.mirror.test/", False),
        ("site:x.com", "https://x.com@other.test/x.com", False),
        ("site:x.com", "https://other.test\\@x.com/", False),
        ("site:.edu", "https://cs.mit.edu/", True),
        ("site:bücher.de", "https://xn--bcher-kva.de/", True),
        ("site:x.com/python", "https://x.com/Python/cpython", True),
        ("site:x.com/python", "https://x.com/pythonista", False),
        ("site:x.com/python", "https://x.com/python/../other", False),
        ("-site:x.com", "https://a.x.com/", False),
        ("-site:x.com", "https://notx.com/", True),
        ("-(site:x.com OR site:y.com)", "https://y.com/", False),
        ("site:x.com -site:old.x.com", "https://old.x.com/", False),
        ("filetype:pdf", "https://x.com/a.PDF?download=1#page=2", True),
        ("filetype:pdf", "https://x.com/view?file=a.pdf", False),
        ("filetype:pdf", "https://x.com/pdf/about", False),
        ("filetype:pdf", "https://arxiv.org/pdf/2403.01234v2", True),
        ("filetype:doc", "https://x.com/a.docx", False),
        ("-filetype:pdf", "https://x.com/a.pdf", False),
        ("inurl:api OR inurl:docs", "https://x.com/Docs/1", True),
        ("inurl:api inurl:docs", "https://x.com/docs/1", False),
        ("-inurl:tag", "https://x.com/tag/1", False),
        ("-site:x.com", "https://[broken", False),
    ],
)
def test_url_filters(operators, url, passes):
    assert kept(operators, Hit(url, "title")) == ([url] if passes else [])


def test_with_nothing_to_enforce_the_hits_are_not_copied():
    hits = [Hit("https://x.com", "title")]
    assert screen(parse_query('"bees" -wasps', recency="day"), hits) is hits


def test_a_paper_stands_for_its_pdf_under_filetype_pdf():
    paper = Hit("https://doi.org/10.1/a", "title", pdf_url="https://x.com/download/7")
    query = parse_query("bees filetype:pdf")
    once = screen(query, [paper])
    assert [hit.url for hit in once] == [paper.pdf_url]
    assert screen(query, once) == once
    assert paper.url == "https://doi.org/10.1/a"
    assert kept("filetype:pdf -site:x.com", paper) == kept("site:x.com", paper) == []


def test_an_unresolved_link_passes_only_an_exclusion_that_its_domain_clears():
    hit = Hit("https://redirect.google.com/abc", "x.com", unresolved=True)
    assert kept("-site:y.com", hit) == [hit.url]
    for operators in ("site:x.com", "site:google.com", "-site:x.com", "-site:a.x.com", "-ext:pdf"):
        assert kept(operators, hit) == []


hosts = st.lists(st.sampled_from(["x", "notx", "com", "a"]), min_size=1, max_size=4).map(".".join)


@given(site=hosts, host=hosts)
def test_a_site_and_its_exclusion_split_hosts_by_whole_labels(site, host):
    hit = Hit(f"https://{host}/{site}", "title")
    within = host.split(".")[-len(site.split(".")) :] == site.split(".")
    assert bool(kept(f"site:{site}", hit)) == within != bool(kept(f"-site:{site}", hit))


@pytest.mark.parametrize(
    ("options", "published", "fit"),
    [
        ({}, None, "inside"),
        ({"recency": "week"}, "2026-06-13", "inside"),
        ({"recency": "week"}, "2019", "outside"),
        ({"recency": "week"}, None, "undated"),
        ({"recency": "week"}, "2026", "undated"),
        ({"recency": "week"}, "2106-01-01", "undated"),
        ({"recency": "week"}, "soon", "undated"),
        ({"recency": "day"}, "2026-06-14", "inside"),
        ({"recency": "day"}, "2026-06-14T11:00:00Z", "outside"),
        ({"recency": "hour"}, "2026-06-15T13:30:00+02:00", "inside"),
        ({"recency": "hour"}, "2026-06-15T10:30:00", "outside"),
        ({"recency": "hour"}, "2026-06-15", "undated"),
        ({"after": "2024-03-01", "before": "2024-03-31"}, "2024-03", "inside"),
        ({"after": "2024-03-02"}, "2024-03", "undated"),
        ({"before": "2024-03-31"}, "2024-03-31T23:59:59+00:00", "inside"),
        ({"before": "2024-03-31"}, "2024-04", "outside"),
    ],
)
def test_date_fit(options, published, fit):
    assert date_fit(parse_query("a", now=NOW, **options), published) == fit


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("3 days ago", "2026-06-12"),
        ("an hour ago", "2026-06-15T11:00:00+00:00"),
        ("25 mins ago", "2026-06-15T11:35:00+00:00"),
        ("2 weeks ago", "2026-06-01"),
        ("7 months ago", "2025-11"),
        ("2 years ago", "2024"),
        ("Mar 4, 2025", "2025-03-04"),
        ("4 Sept 2025", "2025-09-04"),
        ("Sun, 05 Jul 2020 01:33:09 +0200", "2020-07-04T23:33:09+00:00"),
        ("2025-12-29T08:00:00.000Z", "2025-12-29T08:00:00+00:00"),
    ],
)
def test_providers_dates_keep_their_precision(text, iso):
    assert to_iso(text, NOW) == iso


@given(
    st.dates(min_value=date(1000, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%b %d, %Y", "%d %B %Y", "%A, %B %d, %Y"]),
)
def test_any_day_is_read_back(day, layout):
    assert to_iso(day.strftime(layout), NOW) == day.isoformat()
