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


def prompt(text, *labels):
    return f"<p>{text}</p><div>{''.join(f'<button>{label}</button>' for label in labels)}</div>"


COOKIES = prompt(
    "We and our 842 partners use cookies to store and read information on your device.",
    "Accept all",
    "Reject all",
)


@pytest.mark.parametrize(
    "html",
    [
        COOKIES,
        f"<main><h1>Before you continue</h1>{COOKIES}</main>{SCRIPT}",
        f'<a href="/">The Post</a><div id="consent">{COOKIES}</div><footer>Imprint</footer>',
        f'<h1>The Post</h1><div role="dialog">{COOKIES}</div>',
        f"<h1>Your privacy</h1><p>Cookies help us. {'We measure. ' * 60}</p><div>{COOKIES}</div>",
        prompt("Wir finanzieren uns durch Werbung und Tracking.", "Zustimmen", "Abo"),
        prompt("当サイトではクッキーを使用します。", "同意する", "拒否する"),
        prompt("Mēs izmantojam cookie failus.", "Piekrītu", "Noraidīt"),
        prompt("Enter only if you may drink where you live.", "I am over 18", "Leave"),
        "<form><p>Nous utilisons des cookies.</p><input type=submit value=Accepter></form>",
        '<p>Usamos cookies.</p><a href="/si">Aceptar</a> <a href="/no">Rechazar</a>',
    ],
)
def test_a_page_that_only_asks_for_consent(html):
    assert read_html(html).wall == "consent"


@pytest.mark.parametrize(
    "html",
    [
        f'{SHORT}<div id="consent">{COOKIES}</div>',
        f"{SHORT}<div>{COOKIES}</div>",
        f"<main>{SHORT}</main>{COOKIES}",
        f'Open from 9 to 5.<div id="consent">{COOKIES}</div>',
        f'<ul>{"<li><a href=/a>A story</a>" * 30}</ul><div id="consent">{COOKIES}</div>',
        f"{LONG}{COOKIES}",
        f'<div id="root"></div><div id="consent">{COOKIES}</div>{SCRIPT}',
        f'<div id="x"></div><div id="consent">{COOKIES}</div>{SCRIPT}',
        prompt("Chocolate cookies, $4 a box.", "Add to cart", "Save"),
        prompt("A private beach lies below the house.", "Book", "Share"),
        prompt("The paper was accepted in May.", "Download accepted manuscript", "Cite"),
        "<h1>Cookies</h1><p>A cookie is a small file. Sites ask you to accept them.",
    ],
)
def test_a_prompt_beside_content_is_no_wall(html):
    assert read_html(html).wall is None


@pytest.mark.parametrize(
    ("text", "wall"),
    [
        ("Subscribe to continue reading.", "login"),
        ("Cet article est réservé aux abonnés.", "login"),
        ("Bitte melden Sie sich an, um fortzufahren.", "login"),
        ("This site is not available in your country.", "blocked"),
        ("Please disable your ad blocker.", "blocked"),
        ("Подтвердите, что вы не робот.", "captcha"),
        ("Verifica que eres humano.", "captcha"),
    ],
)
def test_other_walls_and_languages(text, wall):
    assert read_html(f"<p>{text}").wall == wall


def test_an_age_check_that_takes_yes_or_no():
    page = "<h1>Are you 21 or older?</h1><button>Yes</button><button>No</button>"
    assert read_html(page).wall == "consent"
