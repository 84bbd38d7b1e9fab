"""Real servers on loopback: the command in a process, or the app in a thread."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import uvicorn

from fansearch import InternetSearch
from fansearch.server.app import create_app
from fansearch.server.metrics import Metrics
from tests.conftest import CACHE_VARIABLES

TOKEN = "made-up-token-for-tests"
SIGNED = {"Authorization": f"Bearer {TOKEN}"}


def app_for(stand_ins, address="127.0.0.1", **settings):
    search = InternetSearch(**stand_ins.settings | {"fansearch_pacing": False} | settings)
    return create_app(search, address, Metrics())


def wait_for(condition):
    end = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.01)


@contextmanager
def in_thread(app):
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


class HeldSearxng(ThreadingHTTPServer):
    """Answers only while `open` is set, so a test holds searches just as long as it needs."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _HeldSearch)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.open, self.searches = threading.Event(), []
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def __exit__(self, *_):
        self.open.set()
        self.shutdown()
        self.server_close()


class _HeldSearch(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/search"):
            self.server.searches.append(self.path)
            self.server.open.wait()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        row = {"title": "Secret bees", "url": f"{self.server.url}/bees", "content": "On bees."}
        self.wfile.write(json.dumps({"results": [row]}).encode())


class Command:
    """`fansearch serve`, which sees only `env` and keeps its files in `folder`."""

    def __init__(self, folder, *flags, env):
        kept = ("PATH", "SYSTEMROOT", *CACHE_VARIABLES)
        basics = {name: os.environ[name] for name in kept if name in os.environ}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "fansearch", "serve", "--port", "0", *flags],
            env=basics | {"HOME": str(folder), "FANSEARCH_PACING": "false"} | env,
            cwd=folder,
            stderr=subprocess.PIPE,
            text=True,
        )
        self._url = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.terminate()

    @property
    def url(self):
        while not self._url:
            line = self.process.stderr.readline()
            assert line, "the server ended before it listened"
            self._url = line.startswith("Serving on") and line.split()[-1]
        return self._url
