from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.query.parse import MAX_QUERY_LENGTH, parse_query

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)


def clauses(text):
    return [[term.text for term in clause] for clause in parse_query(text).clauses]


@pytest.mark.parametrize(
    "text",
    [
        "tidal turbine maintenance",
        "std::vector<int> reserve",
        "C++ -O2 -Wall -fPIC",
        "-40 celsius",
        "git push --force",
        "ls -la hidden",
        "https://example.org/site:x?a=-b",
        'the "unbalanced quote',
        "“curly” quotes",
        '27" monitor or 32" tv',
        "construction site: safety rules",
        "a::before:hover after:each",
        "state-of-the-art - a review",
        "Portland OR",
        "print(x): (a)b",
        "固态电池量产时间",
    ],
)
def test_what_only_looks_like_an_operator_stays_text(text):
    query = parse_query(text)
    assert (query.text, query.google, query.filters) == (text, text, frozenset())


def test_every_operator_is_read_and_google_gets_them_as_typed():
    typed = (
        'bees "honey yield" -wasp -"killer bees" intitle:hive inurl:Docs -inurl:tag ext:PDF '
        "(site:a.com OR site:b.org/x) -site:old.a.com after:2024-01-02 before:2025/3/4"
    )
    query = parse_query(typed)
    asked = query.operators
    assert (query.text, query.google) == ("bees honey yield hive", typed)
    assert [term.text for term in asked.excluded] == ["wasp", "killer bees"]
    assert [str(site) for site in asked.sites] == ["a.com", "b.org/x"]
    assert [str(site) for site in asked.excluded_sites] == ["old.a.com"]
    assert (asked.filetypes, asked.in_url, asked.not_in_url) == (("pdf",), (("docs",),), ("tag",))
    assert (query.after, query.before) == (date(2024, 1, 2), date(2025, 3, 4))
    assert query.filters == {
        "site", "exclude_site", "filetype", "phrase", "exclude_word", "intitle", "inurl", "date",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cats OR dogs food", [["cats", "dogs"], ["food"]]),
        ('("a b" OR c OR d) e', [["a b", "c", "d"], ["e"]]),
        ("(a b) OR (c d) e", [["a", "b", "c", "d"], ["e"]]),
        ("a AND b", [["a"], ["b"]]),
        ("cats or dogs", [["cats"], ["or"], ["dogs"]]),
        ("a -(b OR cc)", [["a"]]),
    ],
)
def test_or_and_groups(text, expected):
    assert clauses(text) == expected


@pytest.mark.parametrize(
    ("text", "options", "google"),
    [
        ("site:a.com site:b.org bees", {}, "bees (site:a.com OR site:b.org)"),
        ("bees site:a.com,b.org", {}, "bees (site:a.com OR site:b.org)"),
        ("bees Site: a.com.", {}, "bees site:a.com"),
        ("bees site:a.com", {"include_domains": ["b.org"]}, "bees (site:a.com OR site:b.org)"),
        ("bees", {"exclude_domains": "a.com, b.org"}, "bees -site:a.com -site:b.org"),
        ("bees ext:pdf ext:doc", {}, "bees (filetype:pdf OR filetype:doc)"),
        ('bees after:"March 2025"', {}, "bees after:2025-03-01"),
        ('after:"March 2025""bees', {}, 'after:2025-03-01 "bees'),
        ('27" hive', {"include_domains": "a.com"}, 'site:a.com 27" hive'),
        (
            "bees -(wasp",
            {"include_domains": "a.com,b.org"},
            "(site:a.com OR site:b.org) bees -(wasp",
        ),
    ],
)
def test_google_gets_a_form_that_it_reads_as_we_do(text, options, google):
    assert parse_query(text, **options).google == google


@pytest.mark.parametrize(
    "typed",
    ["x.com", "https://www.x.com/", "*.x.com", " X.COM. ", '["x.com"]', "site:x.com", "x.com:443"],
)
def test_domains_as_people_type_them(typed):
    assert parse_query("a", include_domains=typed) == parse_query("a", include_domains=["x.com"])


def test_an_unclosed_bracket_does_not_switch_a_filter_off():
    assert parse_query("bees (site:a.com honey").filters == {"site"}


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("2025/3/4", "2025-03-04", "2025-03-04"),
        ("20250304", "2025-03-04", "2025-03-04"),
        ("4th of March, 2025", "2025-03-04", "2025-03-04"),
        (" 'Mar 4 2025' ", "2025-03-04", "2025-03-04"),
        ("2025年3月4日", "2025-03-04", "2025-03-04"),
        ("2025-03-04T23:30:00-05:00", "2025-03-04", "2025-03-04"),
        (datetime(2025, 3, 4, 5), "2025-03-04", "2025-03-04"),
        ("25.03.2025", "2025-03-25", "2025-03-25"),
        ("03/25/2025", "2025-03-25", "2025-03-25"),
        ("March 2025", "2025-03-01", "2025-03-31"),
        ("2024-02", "2024-02-01", "2024-02-29"),
        (2024, "2024-01-01", "2024-12-31"),
        ("yesterday", "2026-06-14", "2026-06-14"),
    ],
)
def test_dates_as_people_type_them(typed, first, last):
    query = parse_query("a", after=typed, before=typed, now=NOW)
    assert (str(query.after), str(query.before)) == (first, last)


def test_the_before_operator_ends_where_a_year_begins():
    query = parse_query("a after:2023 before:2024")
    assert (query.after, query.before) == (date(2023, 1, 1), date(2023, 12, 31))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"country": "de", "language": "DE"}, ("DE", "de", None)),
        ({"country": "de-DE", "language": "pt_BR"}, ("DE", "pt", "BR")),
        ({"country": " UK ", "language": "EN-gb"}, ("GB", "en", "GB")),
        ({"country": "Germany", "language": "zh-Hant"}, ("DE", "zh", "TW")),
        ({"country": "U.S.", "language": "German"}, ("US", "de", None)),
        ({"country": "null", "language": ""}, (None, None, None)),
    ],
)
def test_locales_as_people_type_them(options, expected):
    query = parse_query("a", **options)
    assert (query.country, query.language, query.dialect) == expected


@pytest.mark.parametrize(
    ("text", "options", "named"),
    [
        (" \n\ufeff", {}, "empty"),
        (None, {}, "must be text"),
        ("a" * (MAX_QUERY_LENGTH + 1), {}, "limit is 2,000"),
        ("-site:a.com", {}, "no words"),
        ("a", {"max_results": 0}, "max_results.*1 to 100"),
        ("a", {"max_results": 101}, "max_results"),
        ("a", {"max_results": True}, "max_results"),
        ("a", {"max_results": 5.5}, "max_results"),
        ("a", {"recency": "soonish"}, "hour, day, week, month, year.*soonish"),
        ("a", {"vertical": ["news"]}, "web, news, scholar"),
        ("a", {"after": "03/04/2025"}, "03/04/2025.*ambiguous"),
        ("a before:03/04/2025", {}, "03/04/2025.*ambiguous"),
        ("a", {"before": "2025-02-30"}, "before.*not a date"),
        ("a", {"after": True}, "after.*not a date"),
        ("a after:2025-02-01", {"before": "2024"}, "2025-02-01.*later than.*2024-12-31"),
        ("a", {"recency": "week", "before": "2020"}, "recency.*before"),
        ("a", {"country": "XX"}, "country.*XX"),
        ("a", {"language": "de\r\nHost: x"}, "language"),
        ("a", {"include_domains": ["me@x.com"]}, "include_domains.*me@x.com"),
        ("a", {"exclude_domains": [3]}, "exclude_domains.*int"),
        ("a", {"include_domains": [f"d{n}.org" for n in range(301)]}, "at most 300"),
        ("a site:b%c", {}, "site.*b%c"),
    ],
)
def test_bad_input_names_its_cause(text, options, named):
    with pytest.raises(ValueError, match=named):
        parse_query(text, **options)


def test_control_characters_and_lone_surrogates_become_spaces():
    assert parse_query("\ufeffa\x00b\r\nc\ud83d  d").typed == "a b c d"


pieces = st.sampled_from(
    'site:/-site:/a.com/ext:/pdf/inurl:/intitle:/after:/2024/-/"/(/)/ OR / / /:'.split("/")  # noqa: SIM905
)


@given(st.lists(pieces | st.text(max_size=2), max_size=14).map("".join))
def test_any_text_is_a_query_or_a_clear_error(text):
    try:
        query = parse_query(text)
    except ValueError as error:
        assert type(error) is ValueError
    else:
        assert query.google.encode()
        assert query.text or query.filters & {"site", "inurl"}


@pytest.mark.parametrize("given", [" 5 ", 5.0])
def test_max_results_is_read_as_every_other_number_is(given):
    assert repr(parse_query("a", max_results=given).max_results) == "5"
