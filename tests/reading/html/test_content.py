"""What is kept of a page, and what is not."""

import pytest

from fansearch.reading.html import read_html


def prose(mark, count=4):
    return "".join(
        f"<p>{mark} {n}: the tide turns the blades twice a day, and salt wears the seals that "
        "keep the gearbox dry, so divers inspect them in spring and again before winter.</p>"
        for n in range(count)
    )


def read(html, url="https://example.org/a/"):
    return read_html(html, url).markdown


MENU = "".join(f'<a href="/{n}">Clutter {n}</a> ' for n in range(8))


@pytest.mark.parametrize(
    "clutter",
    [
        f"<nav>{MENU}</nav>",
        f"<header>{MENU}</header>",
        f"<footer>{prose('Clutter', 1)}</footer>",
        f"<div><aside>{prose('Clutter', 1)}</aside></div>",
        f'<div role="dialog">{prose("Clutter", 1)}</div>',
        f'<div id="cookie-consent">{prose("Clutter", 30)}</div>',
        f'<div class="RelatedPosts_box__x1">{prose("Clutter", 1)}</div>',
        f'<div id="comments">{prose("Clutter", 2)}</div>',
        f"<div><h3>You may also like</h3>{prose('Clutter', 1)}</div>",
        '<p style="display: none">Clutter</p><p hidden>Clutter</p>',
        "<noscript>Clutter</noscript><script>Clutter</script><button>Clutter</button>",
    ],
)
def test_clutter_goes(clutter):
    text = read(f"<h1>Tides</h1>{prose('Body')}{clutter}{prose('End', 1)}")
    assert "Clutter" not in text
    assert text.startswith("# Tides\n\nBody 0")
    assert "End 0" in text


@pytest.mark.parametrize(
    "part",
    [
        '<section id="cookie-objects"><h2>Cookies</h2><p>Wanted</p></section>',
        '<pre><span class="comment"># Wanted</span></pre>',
        '<aside class="footnote">Wanted</aside>',
        "<aside>Wanted</aside><p>The text goes on.</p>",
        '<div class="accordion-body" hidden>Wanted</div>',
        '<div class="has-sidebar tag-social">Wanted</div>',
        "<details><summary>More</summary>Wanted</details>",
        "<h3><button>Wanted?</button></h3>",
        '<h2>References</h2><ul><li><a href="/1">Wanted</a><li><a href="/2">Other</a></ul>',
        '<my-card><template shadowrootmode="open"><p>Wanted</p></template></my-card>',
    ],
)
def test_content_that_resembles_clutter_stays(part):
    assert "Wanted" in read(f"<h1>Tides</h1>{prose('Body')}{part}")


@pytest.mark.parametrize("wrapper", ['div class="sidebar-layout"', "form", "div hidden", "nav"])
def test_a_misnamed_wrapper_keeps_its_content(wrapper):
    assert "Body 3" in read(f"<script>x</script><footer>Legal</footer><{wrapper}>{prose('Body')}")


def test_a_page_without_semantic_markup():
    text = read(
        f"<table><tr><td><div>{MENU}</div><td><font size=5>Tides</font>{prose('Body', 9)}</table>"
        f"<div>{MENU}</div>"
    )
    assert "Clutter" not in text
    assert "|" not in text
    assert text.startswith("Tides\n\nBody 0")


@pytest.mark.parametrize(
    "sentence",
    [
        "固态电池的量产时间取决于电解质的成本和生产工艺的成熟程度。",
        "東京の天気は午後から崩れて、夜には強い雨が降る見込みです。",
    ],
)
def test_text_without_spaces_counts_as_prose(sentence):
    text = read(f"<div>{MENU}</div><div>{f'<p>{sentence}</p>' * 5}</div><div>{MENU}</div>")
    assert text == "\n\n".join([sentence] * 5)


@pytest.mark.parametrize("html", ["Hello.", "<nav><a href=/>Home</a></nav><p>Hello.<footer>Me"])
def test_a_tiny_page(html):
    assert read(html) == "Hello."


def test_a_page_that_is_only_a_table_of_contents():
    assert "[Clutter 7](https://example.org/7)" in read(f"<h1>Index</h1><nav>{MENU}</nav>")


def test_a_listing_of_links_stays():
    items = "".join(f'<li class="promo"><a href="/{n}">Story {n}</a>' for n in range(20))
    assert read(f"<h1>News</h1><ul>{items}</ul>").count("- [Story") == 20


def test_the_opening_stays_beside_one_long_section():
    text = read(f"<div><h1>Tides</h1><div>Opening</div><div class=x>{prose('Body', 30)}</div>")
    assert text.startswith("# Tides\n\nOpening")


@pytest.mark.parametrize(
    ("url", "head", "replies", "kept"),
    [
        ("https://forum.example.org/t/1", "", 1, True),
        ("https://example.org/1", '<html itemtype="https://schema.org/QAPage">', 1, True),
        ("https://example.org/1", "", 12, True),
        ("https://example.org/1", '<html itemtype="https://schema.org/BlogPosting">', 12, False),
    ],
)
def test_replies_are_content_in_a_discussion_only(url, head, replies, kept):
    thread = f'<div class="comment">{prose("Reply", 1)}</div>'
    posts = "".join(thread.replace("Reply", f"Reply {n}") for n in range(replies))
    assert ("Reply 0" in read(f"{head}<h1>Q</h1><div>{prose('Ask', 6)}</div>{posts}", url)) == kept


def test_a_thread_inside_noscript():
    document = read_html(f'<script src=a></script><div id="app"></div><noscript>{prose("Post")}')
    assert "Post 3" in document.markdown
    assert not document.script_shell


def test_a_twin_for_small_screens_is_said_once():
    twin = f"<div>{prose('Twin', 1)}</div>"
    assert read(f"{prose('Body')}{twin}{twin}").count("Twin") == 1


def test_blocks_that_are_repeated_often_are_no_twins():
    assert read(f"<div>{prose('Refrain', 1)}</div>" * 6).count("Refrain") == 6


def test_a_table_in_a_form_stays():
    table = "<form><table><tr><th>Model<th>Power<tr><td>A<td>2 MW</table></form>"
    assert "| A | 2 MW |" in read(f"<main>{prose('Body')}{table}</main>")


def test_only_the_main_landmark_is_read_unless_it_is_misplaced():
    assert "Other" not in read(f"<main>{prose('Body')}</main><div>{prose('Other')}</div>")
    assert "Other" in read(f"<main>Welcome</main><div>{prose('Other')}</div>")
