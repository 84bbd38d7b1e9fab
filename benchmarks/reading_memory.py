"""Peak memory of many large PDFs read at once, under a cap: python -m benchmarks.reading_memory

Linux only. The site runs in a process of its own, on loopback.
"""

import asyncio
import io
import multiprocessing
import resource
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import click
import pypdfium2

from fansearch import InternetSearch, Settings

MEGABYTE = 1024 * 1024
CAPS = {"data": resource.RLIMIT_DATA, "address-space": resource.RLIMIT_AS}
PDF = b"""%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources
<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</Unused 5 0 R>>>>>> endobj
4 0 obj <</Length 52>> stream
BT /F 10 Tf 50 740 Td (Bees dance in the dark) Tj ET
endstream endobj
5 0 obj <</Length %d/Filter/DCTDecode>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>"""


def serve(server: ThreadingHTTPServer, megabytes: int, with_length: bool) -> None:
    size, saved = megabytes * MEGABYTE, io.BytesIO()
    pypdfium2.PdfDocument(PDF % (size, b"x" * size)).save(saved)  # which adds the index
    body = saved.getvalue()
    assert len(body) > size

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            if with_length:
                self.send_header("content-length", str(len(body)))
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(body)

    server.RequestHandlerClass = Handler
    server.serve_forever()


async def read(host: str, reads: int) -> Counter[str]:
    async with InternetSearch(Settings.only(fansearch_allow_hosts=host)) as search:
        urls = [f"http://{host}/{number}.pdf" for number in range(reads)]
        pages = await asyncio.gather(*map(search.extract_content, urls))
    return Counter(page.get("error_type", "read") for page in pages)


@click.command()
@click.option("--reads", default=24)
@click.option("--megabytes", default=45)
@click.option("--cap", type=click.Choice(["none", *CAPS]), default="data", help="What gets 1 GB.")
@click.option("--length/--no-length", default=True, help="Whether the site states the size.")
def main(reads: int, megabytes: int, cap: str, length: bool) -> None:
    ThreadingHTTPServer.request_queue_size = reads
    server = ThreadingHTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler)
    site = multiprocessing.get_context("fork").Process(
        target=serve, args=(server, megabytes, length), daemon=True
    )
    site.start()
    if cap in CAPS:
        resource.setrlimit(CAPS[cap], (1024 * MEGABYTE,) * 2)
    started = time.monotonic()
    outcomes = asyncio.run(read(f"127.0.0.1:{server.server_port}", reads))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{dict(outcomes)} in {time.monotonic() - started:.1f} s, peak resident {peak} MB")


if __name__ == "__main__":
    main()
