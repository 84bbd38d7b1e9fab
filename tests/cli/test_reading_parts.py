"""The flags for parts of a page and for named sources."""

import json

from click.testing import CliRunner

from fansearch import SyncInternetSearch
from fansearch.cli import cli
from fansearch.testing import StandIns


def test_outline_section_and_urls():
    with StandIns(readable=True) as stand_ins, SyncInternetSearch(**stand_ins.settings) as search:
        row = search.search("bees", providers="serper")[0]

        def run(*arguments):
            return CliRunner().invoke(cli, arguments, env=stand_ins.env)

        cut = run("read", row["url"], "--max-tokens", "20")
        assert "by offset" in cut.stderr
        heading = cut.stdout.partition("\n")[0]
        assert run("read", row["url"], "--section", heading).stdout.startswith(heading)
        assert "no page numbers" in run("read", row["url"], "--page", "2").stderr
        found = json.loads(run("research", "bees", "--urls", row["url"], "--json").stdout)
        assert (found["providers"], found["sources"][0]["id"]) == ({}, row["id"])
        two = run("research", "bees", "--urls", f"{row['id']},{row['url']}?a=1,2", "--json")
        assert len(json.loads(two.stdout)["sources"]) == 2
