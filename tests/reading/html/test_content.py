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
        "<div><button>Clutter: save this page to one of your reading lists</button></div>",
        '<div><a href="#">Clutter</a><a href="javascript:;">Clutter</a></div>',
        '<p>A sentence with a hidden label.<span class="sr-only">Clutter</span></p>',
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
        '<div class="code-toolbar"><pre>Wanted</pre></div>',
        '<table><tr><th>Maker<th>Market<tr><td>A<td class="share">Wanted</table>',
        '<p>The blades are turned by the <span class="tooltip">Wanted</span> twice a day.</p>',
        '<div class="table_root__adKqa">Wanted</div>',
        '<div id="node-b3ae-7ad9">Wanted</div>',
        '<div><button aria-expanded="false">Wanted: the sizes of all the blades</button></div>',
        "<div><button>Wanted?</button></div>",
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


def test_a_card_that_recurs_elsewhere_is_said_once_except_in_a_manual():
    card = f"<div><h3>Card</h3>{prose('Text', 1)}</div>"
    page = "".join(f"<section>{prose(name)}{card}</section>" for name in "AB")
    assert read(page).count("Card") == 1
    assert read(f"{page}<pre>code</pre>").count("Card") == 2


def test_an_item_that_two_lists_share_stays_in_both():
    item = "<li>Divers inspect the seals in spring and again before winter, at no further cost"
    assert read(f"<ul><li>Basic{item}</ul><ul><li>Plus{item}</ul>").count("Divers") == 2


def test_a_reply_loses_a_long_quotation_of_the_thread_and_no_other():
    quotes = (prose("Ask", 2), "Ask 0: the tide turns", "A manual says to oil the hub. " * 6)
    replies = "".join(f"<blockquote>{quote}</blockquote><p>Reply</p>" for quote in quotes)
    text = read(prose("Ask", 2) + replies, "https://forum.example.org/t/1")
    assert [text.count(part) for part in ("Ask 0", "Ask 1", "manual", "Reply")] == [2, 1, 6, 3]


def test_reviews_go_from_a_product_that_has_no_prose():
    facts = "".join(f"<li>Blade {n}: twelve metres" for n in range(30))
    reviews = f'<div class="customer-review">{prose("Opinion", 9)}</div>'
    text = read(f'<html itemtype="https://schema.org/Product"><ul>{facts}</ul>{reviews}')
    assert "Blade 29" in text
    assert "Opinion" not in text


def test_a_table_in_a_form_stays():
    table = "<form><table><tr><th>Model<th>Power<tr><td>A<td>2 MW</table></form>"
    assert "| A | 2 MW |" in read(f"<main>{prose('Body')}{table}</main>")


def test_only_the_main_landmark_is_read_unless_it_is_misplaced():
    assert "Other" not in read(f"<main>{prose('Body')}</main><div>{prose('Other')}</div>")
    assert "Other" in read(f"<main>Welcome</main><div>{prose('Other')}</div>")


def test_what_is_set_aside_is_kept_in_order_and_written_alike():
    document = read_html(
        '<nav><a href="/">Home</a></nav><p hidden>Secret</p><main><nav>Up</nav>'
        f"{prose('Body')}<div class=share>Share</div><nav>Down</nav></main>"
        "<footer>10<sup>6</sup> readers</footer>"
    )
    assert document.aside == "Home\n\nUp\n\nShare\n\nDown\n\n10^6 readers"


SENTENCE = "<p>Wanted: all participants signed a form.</p>"


@pytest.mark.parametrize(
    "part",
    [
        f'<div id="informed-consent"><h2>Consent</h2>{SENTENCE}</div>',
        f'<section class="gdpr">{SENTENCE}</section>',
        f'<div class="related-work"><h2>Related work</h2>{SENTENCE}</div>',
        f'<div class="reviews">{SENTENCE}</div>',
        f'<div class="editor-comment">{SENTENCE}</div>',
        f"<aside>{SENTENCE}</aside>",
        f"<footer>{SENTENCE}</footer>",
        f"<form>{SENTENCE}</form>",
        f'<div class="plain"><h2>You may also feel dizzy</h2>{SENTENCE}</div>',
        f'<div class="plain"><h2>People who must not dive</h2>{SENTENCE}</div>',
        '<h2 class="social-history">Wanted</h2><p>Text.</p>',
        '<div class="consent"><p>Wanted: the form is <a href="/f">on our own site</a>.</p></div>',
        f'<div class="promo" role="alert">{SENTENCE}</div>',
        '<div class="share-price">Wanted: $41.20</div>',
        '<div class="size-modal"><ul><li>Wanted load: 29 lb</ul></div>',
        "<blockquote><p>Go.</p><footer>Ann Wanted</footer></blockquote>",
        '<p>The rules for personal data are in the <a class="gdpr" href="/x">Wanted</a>.</p>',
    ],
)
@pytest.mark.parametrize("layout", ["<main>{}{}</main>", "<main><div>{}</div>{}</main>"])
def test_a_name_or_a_tag_alone_condemns_no_prose(layout, part):
    assert "Wanted" in read(layout.format(f"<h1>Trial</h1>{prose('Body', 12)}", part))


@pytest.mark.parametrize("layout", ["{}", "<div>{}</div>"])
def test_a_named_section_stays_on_a_page_without_landmarks(layout):
    part = f'<div id="informed-consent"><h2>Consent</h2>{SENTENCE}</div>'
    assert "Wanted" in read(layout.format(f"<h1>Trial</h1>{prose('Body')}{part}"))


@pytest.mark.parametrize(
    "clutter",
    [
        f'<div class="consent">{prose("Clutter", 1)}<button>Accept</button></div>',
        f'<div class="newsletter">{prose("Clutter", 1)}<input type=email></div>',
        f'<div class="share">Clutter: {MENU}</div>',
        '<div class="ad">Clutter</div>',
        "<aside>" + f'<a href="/1"><img></a>{prose("Clutter", 1)}' * 3 + "</aside>",
        f'<div role="dialog">{prose("Clutter", 1)}</div>',
    ],
)
def test_what_is_shaped_like_its_name_is_set_aside(clutter):
    document = read_html(f"<main><h1>Tides</h1>{prose('Body', 9)}{clutter}{prose('End', 1)}")
    assert "Clutter" not in document.markdown
    assert "Clutter" in document.aside


@pytest.mark.parametrize("url", ["https://example.org/r/sea/comments/1/", "https://example.org/1"])
@pytest.mark.parametrize(
    ("reply", "thread"),
    [
        (
            '<x-reply><div id="t{0}-comment-body"><p>Reply {0}: oil it well.</p></div></x-reply>',
            '<x-wait id="s"></x-wait></main><template for="s"><x-tree>{}</x-tree></template>',
        ),
        (
            '<div class="thing comment"><form class="usertext"><input type=hidden>'
            "<div><p>Reply {0} says oil it</p></div></form></div>",
            "<div>{}</div>",
        ),
    ],
    ids=["streamed", "in forms"],
)
def test_short_replies_to_a_long_post_are_kept(url, reply, thread):
    replies = thread.format("".join(map(reply.format, range(13))))
    assert read(f"<main><h1>Q</h1><div>{prose('Ask', 20)}</div>{replies}", url).count("Reply") == 13


@pytest.mark.parametrize(
    "page",
    [
        "<main></main><footer>Acme Ltd, 4 Quay Street, is registered in England.</footer>",
        f'<nav>{MENU}</nav><div class="site-footer"><p>Acme Ltd, 4 Quay Street.</p></div>',
        '<div><a href="/">Home</a></div><div>© 2024 Acme. Alle Rechte vorbehalten.</div>',
        f"<header>{MENU}</header><footer>{prose('Legal', 6)}</footer>",
        "<main><footer><p>© 2024 Acme Ltd.</p></footer></main>",
    ],
)
def test_a_page_that_is_only_its_footer_has_no_content(page):
    assert read(page) == ""


def test_replies_after_the_main_landmark_are_kept():
    page = f"<main><h1>Q</h1>{prose('Ask')}</main><div>{prose('Reply')}</div>"
    assert "Reply 3" in read(page, "https://forum.example.org/t/1")
