import gc
import json
import shutil
import socket
import subprocess
import sys
import time

import anyio
import pytest

from fansearch import InternetSearch
from fansearch.reading.fetching.browser import Browser

pytestmark = pytest.mark.anyio

STORY = "Bees dance to show where the flowers are. " * 12


def shell(script):
    return f"<noscript>Enable JavaScript</noscript><div id=root></div><script>{script}</script>"


@pytest.fixture
def chromium(needs):
    pytest.importorskip("playwright")
    return needs(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")


@pytest.fixture
def control_url(chromium, tmp_path):
    """A browser of our own with a working network, as a remote one has."""
    flags = """--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --remote-debugging-port=0"""
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    command = [chromium, *flags.split(), only_loopback, f"--user-data-dir={tmp_path}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        port = tmp_path / "DevToolsActivePort"
        while process.poll() is None and not (port.exists() and port.read_text()):
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port.read_text().split()[0]}"
        process.terminate()


@pytest.mark.parametrize("remote", [False, True], ids=["launched", "cdp"])
async def test_a_shell_is_rendered_and_its_scripts_reach_nothing_forbidden(
    request, make_reader, site, forbidden, chromium, remote
):
    reader = make_reader(
        fansearch_allow_hosts=site.host,
        browser_control_url=request.getfixturevalue("control_url") if remote else None,
    )
    away = forbidden.add("/", "forbidden words")
    site.add("/hop", status=302, location=away)
    site.add(
        "/worker.js", f"fetch('{away}'); new WebSocket('ws://{forbidden.host}/')", "text/javascript"
    )
    site.add("/api", status=307, location="/story")
    site.add("/story", lambda handler: handler.reply(json.dumps(STORY + handler.body.decode())))
    with socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.1", 0))
        stun.setblocking(False)
        app = f"""
        const add = html => document.body.insertAdjacentHTML('beforeend', html);
        for (const attempt of [
            () => fetch('{away}'), () => fetch('/hop'), () => import('/hop'),
            () => new WebSocket('ws://{forbidden.host}/'), () => new EventSource('{away}'),
            () => navigator.sendBeacon('{away}'), () => window.open('{away}'),
            () => new Worker('/worker.js'), () => new SharedWorker('/worker.js'),
            () => navigator.serviceWorker.register('/worker.js'),
            () => add('<iframe src="/hop"></iframe><iframe src="{away}"></iframe>'),
            () => add('<img src="{away}">'),
            () => add('<link rel=preconnect href="{away}"><link rel=prefetch href="{away}">'),
            () => {{
                const iceServers = [{{urls: 'stun:127.0.0.1:{stun.getsockname()[1]}'}}];
                const peer = new (frames[0].RTCPeerConnection)({{iceServers}});
                peer.createDataChannel('a');
                return peer.setLocalDescription();
            }},
        ]) Promise.resolve().then(attempt).catch(() => {{}});
        fetch('/api', {{method: 'POST', body: location.hash}}).then(reply => reply.json())
            .then(text => root.innerHTML = `<p>${{text}}</p>`);
        """
        site.add("/app", shell(app))
        site.add("/moved", status=302, location="/app")
        url = site.add("/", shell("location.replace('/moved#/bees')"))
        leaving = site.add("/leaving", shell("location.href = '/hop'"))
        page, left = await reader.extract_many([url, leaving])
        with pytest.raises(BlockingIOError):
            stun.recv(1)
    assert page["content"] == STORY + "#/bees"
    assert page["url"] == f"http://{site.host}/app#/bees"
    assert left["error_type"] == "private_address"
    assert site.hits("/") == site.hits("/app") == 1
    assert site.hits("/worker.js") and site.hits("/hop") > 1
    assert forbidden.connections == 0


async def test_without_the_extra_the_error_says_what_to_install(reader, site, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.async_api", None)
    page = await reader.extract(site.add("/", shell("start()")))
    assert page["error_type"] == "needs_browser"
    assert "fansearch[browser]" in page["error"]


async def test_an_absent_remote_browser_is_named_without_its_token(make_reader, site, dead_url):
    pytest.importorskip("playwright")
    control = f"{dead_url}/?token=SECRET"
    reader = make_reader(fansearch_allow_hosts=site.host, browser_control_url=control)
    page = await reader.extract(site.add("/", shell("start()")))
    assert "BROWSER_CONTROL_URL" in page["error"]
    assert "SECRET" not in str(page)


async def test_an_instance_that_is_dropped_closes_its_browser(chromium, site, monkeypatch):
    started, start = [], Browser._start

    async def noted(self, kind):
        started.append(await start(self, kind))
        return started[0]

    monkeypatch.setattr(Browser, "_start", noted)
    url = site.add("/", shell(f"root.innerText = {STORY!r}"))
    assert (await InternetSearch(fansearch_allow_hosts=site.host).extract_content(url))["success"]
    with anyio.fail_after(10):
        while started[0].is_connected():
            gc.collect()
            await anyio.sleep(0.1)
