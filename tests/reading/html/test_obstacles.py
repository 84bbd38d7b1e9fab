"""Walls and shells, and the pages that only resemble them."""

import pytest

from fansearch.reading.html import read_html

LONG = "<p>The tide turns the blades twice a day, and salt wears the seals of the gearbox.</p>" * 30
SHORT = "<h1>Hours</h1><p>The harbour office is open from nine to five on weekdays.</p>"
LOGIN = "<form><label>Name <input></label><input type=password><button>Log in</button></form>"
SCRIPT = '<script src="/app.js"></script>'


@pytest.mark.parametrize(
    ("html", "wall"),
    [
        ("<title>Just a moment...</title><noscript>Enable JavaScript</noscript>", "captcha"),
        ("<h1>example.org</h1><p>Please prove that you’re <b>human</b> to go on.", "captcha"),
        ("<p>We check visitors. When you are ready, verify you are human below.", "captcha"),
        ('<form><div class="g-recaptcha"></div><button>Go</button></form>', "captcha"),
        ("<p>请完成下方验证后继续访问", "captcha"),
        ("<title>Access Denied</title><p>Reference 18.2f", "blocked"),
        ("<h1>403 Forbidden</h1><hr><center>nginx</center>", "blocked"),
        ("<title>Attention Required!</title><h1>Sorry, you have been blocked</h1>", "blocked"),
        (f"<title>429 Too Many Requests</title><p>You have been rate-limited.{LONG}", "blocked"),
        (f"<title>Sign in · Forge</title>{LOGIN}", "login"),
        (f"<title>Forge</title>{LOGIN}", "login"),
        ("<h1>Members</h1><p>You must be logged in to view this page.", "login"),
    ],
)
def test_walls(html, wall):
    assert read_html(html).wall == wall


@pytest.mark.parametrize(
    "html",
    [
        f"<h1>Are you a robot?</h1><p>Verify you are human, the box demands.</p>{LONG}",
        "<h1>How CAPTCHAs work</h1><p>A CAPTCHA asks you to prove you are human.",
        "<h1>Notes</h1><p>The words “verify you are human” are everywhere now.",
        "<title>Access denied errors in MySQL</title><p>Grant the user a role.",
        "<title>403 Forbidden - HTTP</title><p>A status.<pre>HTTP/1.1 403 Forbidden</pre>",
        f"{SHORT}{LOGIN}",
        f"{LONG}<p>Log in to continue{LOGIN}",
        f"{SHORT}<p>Log in to see comments",
        '<h1>Contact</h1><form><textarea></textarea><div class="g-recaptcha"></div></form>',
        f'<div id="root"></div><dialog>{LOGIN}</dialog>{SCRIPT}',
    ],
)
def test_not_walls(html):
    assert read_html(html).wall is None


@pytest.mark.parametrize(
    "html",
    [
        f'<div id="root"></div>{SCRIPT}',
        f'<noscript>You need to enable JavaScript to run this app.</noscript><div id="x">{SCRIPT}',
        f"<div>Loading…</div>{SCRIPT}",
        f"<nav><a href=/>Home</a></nav><div></div><footer>All rights reserved</footer>{SCRIPT}",
        f'<h1>Shop</h1><div id="content"></div>{SCRIPT}',
        '<h1>Shop</h1><div id="z"></div><script>document.getElementById("z").append("a")</script>',
    ],
)
def test_shells(html):
    assert read_html(html).script_shell


@pytest.mark.parametrize(
    "html",
    [
        "",
        '<div id="root"></div><script type="application/ld+json">{}</script>',
        f"<p>Hello.</p>{SCRIPT}",
        f"{SHORT}{SCRIPT}<noscript>Please enable JavaScript</noscript>",
        f'{SHORT}<div id="ad"></div><script>track("page")</script>',
        f'<div id="root">{SHORT}</div>{SCRIPT}',
        f'{LONG}<div id="app"></div>{SCRIPT}',
    ],
)
def test_not_shells(html):
    assert not read_html(html).script_shell
