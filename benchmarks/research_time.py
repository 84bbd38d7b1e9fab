"""How long research() takes when providers and pages are slow: python -m benchmarks.research_time

Stand-ins and pages are on loopback, and every default is on. Each run is a new question.
"""

import statistics
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import click

from benchmarks.processes import isolated
from fansearch import SyncInternetSearch
from fansearch.testing import StandIns, reset

PAGE_SECONDS = 1.0
USUAL = {"serper": 1.0, "searxng": 1.0, "wikipedia": 1.0, "arxiv": 3.0, "crossref": 3.0}
CASES = {
    "web at 1 s, paper indexes at 3 s": USUAL,
    "and Gemini at 5 s": USUAL | {"google_grounded": 5.0},
}
FIRST_ROW = {"serper": 0, "searxng": 2, "google_grounded": 9}  # so that they agree only in part
PARAGRAPH = "<p>A sourdough starter is fed with flour and water, %d grams of each, every day.</p>"


class Pages(ThreadingHTTPServer):
    request_queue_size = 64
    fetched = 0


class Page(BaseHTTPRequestHandler):
    server: Pages

    def do_GET(self) -> None:
        self.server.fetched += 1
        time.sleep(PAGE_SECONDS)
        first = 100 * int(self.path.rpartition("/")[2])
        body = "".join(PARAGRAPH % grams for grams in range(first, first + 100))
        self.send_response_only(200)
        self.end_headers()
        self.wfile.write(f"<!doctype html><title>Sourdough</title><main>{body}</main>".encode())


def measure(delays: dict[str, float], pages: Pages, run: int) -> tuple[float, int, int]:
    """Seconds, sources read and pages fetched, for a new client."""
    host = f"127.0.0.1:{pages.server_port}"
    rows = [
        {
            "url": f"http://{host}/{run}/{number}",
            "title": f"Feeding a sourdough starter, part {number}",
            "snippet": "How often to feed a sourdough starter.",
        }
        for number in range(20)
    ]
    reset()
    with StandIns() as stand_ins:
        for name, seconds in delays.items():
            stand_ins[name].delay = seconds
            stand_ins[name].rows = rows[FIRST_ROW[name] :][:10] if name in FIRST_ROW else []
        settings = stand_ins.settings | {"fansearch_allow_hosts": host}
        with SyncInternetSearch(**settings, fansearch_providers=list(delays)) as search:
            pages.fetched, started_at = 0, time.perf_counter()
            found = search.research("how often to feed a sourdough starter")
            seconds = time.perf_counter() - started_at
    return seconds, sum(it.get("read", True) for it in found["sources"]), pages.fetched


@click.command(help=__doc__)
@click.option("--runs", default=5)
def main(runs: int) -> None:
    with isolated(), Pages(("127.0.0.1", 0), Page) as pages:
        threading.Thread(target=pages.serve_forever, daemon=True).start()
        for name, delays in CASES.items():
            measured = [measure(delays, pages, run) for run in range(runs)]
            seconds, sources, fetched = zip(*measured, strict=True)
            click.echo(
                f"{name}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s;"
                f" at least {min(sources)} sources from at most {max(fetched)} pages fetched"
            )


if __name__ == "__main__":
    main()
