"""Third parties' recordings of real replies, each with the number of rows that it holds."""

import csv
import re

import pytest

from fansearch.providers.base import Failure
from fansearch.providers.registry import BUILT_IN

REASON_BY_NAME = {
    "bad_key|not_enabled|permission": "bad_key",
    "no_credit|plan_limit|quota": "quota",
    "rate_": "rate_limit",
    "challenge|agent_blocked": "blocked",
    "unknown_model|bad_location|json_disabled": "misconfigured",
    "no_search|no_chunks|empty_chunks": "no_search",
    "error|blocked_prompt": "bad_query",
}

BOXES = {"serper/web_2024.json": 1, "searxng/web_2024.json": 1}  # the index counts only results


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_body_gives_its_rows_or_its_failure(name, ask, shared):
    with (shared / "recorded/INDEX.tsv").open(encoding="utf-8") as index:
        listed = list(csv.DictReader(index, delimiter="\t"))
    entries = [
        row for row in listed if row["provider"].replace("gemini", "google_grounded") == name
    ]
    assert entries
    for entry in entries:
        file = entry["file"]
        body, status = (shared / "recorded" / file).read_bytes(), int(entry["http_status"])
        asked = ask(name, vertical=entry["vertical"])
        reason = next((why for key, why in REASON_BY_NAME.items() if re.search(key, file)), None)
        if reason:
            with pytest.raises(Failure) as caught:
                asked.parse(body, status)
            assert caught.value.reason == reason, file
            assert "<" not in caught.value.message, file
            continue
        page = asked.parse(body, status)
        hits = page.hits
        assert page.transient == ("engines" in file), file
        into_google = body.count(b'"uri": "https://www.google.com/search')
        assert len(hits) + into_google == int(entry["rows"]) + BOXES.get(file, 0), file
        for hit in hits:
            assert re.match(r"https?://(?!news\.google|www\.google\.com/search)", hit.url), file
            assert hit.title != hit.url, file
            assert not re.search(r"</\w|&#?\w+;", hit.title + hit.snippet), file
