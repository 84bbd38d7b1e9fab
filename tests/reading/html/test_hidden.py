"""Text that the page will show, and text that it never does."""

import json

import pytest

from fansearch.reading.html import read_html

TEXT = "<p>The tide turns the blades twice a day, and salt wears the seals of the gearbox.</p>" * 9
WANTED = "Wanted: the divers inspect each of the seals in spring and once more before the winter."


def read(part, after=""):
    return read_html(f"<main><h1>Tides</h1>{TEXT}{part}</main>{after}")


@pytest.mark.parametrize(
    "part",
    [
        '<button aria-controls="a">More</button><p>Text.</p><div id="a" hidden>Wanted</div>',
        '<a href="#a">Specs</a><p>Text.</p><div id="a" style="display:none">Wanted</div>',
        '<div role="tabpanel" aria-hidden="true" hidden>Wanted</div>',
        "<div><button>Show</button><div hidden>Wanted: 42.</div></div>",
        '<div class="pane on">Size</div><div class="pane" style="display:none">Wanted: 5 kg</div>',
        '<div hidden="until-found">Wanted</div>',
        '<div x-show="open" style="display: none">Wanted</div>',
        f'<h3><button>Why?</button></h3><div style="DISPLAY:NONE">{WANTED}</div>',
        f'<div id="a" hidden>{WANTED}</div><script>document.getElementById("a").hidden=0</script>',
        f'<div id="a" hidden>{WANTED}</div><script>show("a")</script>',
        f'<p>So<span id="a" hidden>{WANTED}</span></p><button onclick="show(\'a\')">More</button>',
    ],
)
def test_what_a_control_or_a_script_reveals_is_kept(part):
    assert "Wanted" in read(part).markdown


@pytest.mark.parametrize(
    "hidden",
    [
        "<span hidden>not </span>",
        '<span style="display:none">not </span>',
        '<b class="toggle" style="visibility: hidden">not </b>',
        '<span style="font-size:0">not </span>',
        '<span style="position:absolute;left:-9999px">not </span>',
        '<span class="hidden">not </span>',
        '<span class="sr-only">not </span>',
        f'<span id="a" hidden>not {WANTED}</span>',
    ],
)
def test_hidden_words_in_a_sentence_are_nowhere(hidden):
    sentence = f'<p>It is {hidden}<span>safe</span>.</p><a href="#a">Show</a>'
    document = read(sentence, f"<footer>{sentence}</footer>")
    assert "It is safe." in document.markdown
    assert "It is safe." in document.aside
    assert "not" not in document.markdown + document.aside


@pytest.mark.parametrize("hiding", ["hidden", 'style="display:none"'])
def test_a_block_that_nothing_reveals_is_nowhere(hiding):
    document = read_html(f"<main><h1>Tides</h1><p>High at six.</p><div {hiding}>{WANTED}</div>")
    assert (document.markdown, document.aside) == ("# Tides\n\nHigh at six.", "")


def test_a_price_that_is_drawn_in_parts_is_read_whole():
    price = '<span class="a-offscreen">$29.99</span><span aria-hidden="true">$<b>29</b>99</span>'
    assert read(f"<p>Now {price} each").markdown.endswith("Now $29.99 each")


@pytest.mark.parametrize(
    ("placeholder", "late"),
    [
        (
            '<!--$?--><template id="B:0"></template><p>Loading<!--$--><!--/$--></p><!--/$-->',
            '<div hidden id="S:0"><p>Wanted</p></div><script>$RC("B:0","S:0")</script>',
        ),
        (
            '<template id="B:0"></template>',
            '<div hidden id="S:0"><template id="P:1"></template></div>'
            '<div hidden id="S:1"><p>Wanted</p></div>',
        ),
        (
            '<div id="slot">Loading</div>',
            "<div hidden id=late><p>Wanted</p></div><script>swap('slot', 'late')</script>",
        ),
        ('<x-wait id="s_1">Loading</x-wait>', '<template for="s_1"><p>Wanted</p></template>'),
    ],
)
def test_a_streamed_part_takes_the_place_of_its_placeholder(placeholder, late):
    markdown = read(f"{placeholder}<p>End", late).markdown
    assert markdown.endswith("gearbox.\n\nWanted\n\nEnd")


@pytest.mark.parametrize(
    "late",
    [
        '<div hidden id="S:0"><p>Wanted</p></div>',
        "<div hidden id=a><p>Wanted</p></div><script>m.append(byId('a'))</script>",
    ],
)
def test_a_streamed_part_without_a_placeholder_ends_the_content(late):
    assert read("", late).markdown.endswith("Wanted")


def test_a_streamed_page_is_no_shell():
    document = read_html(
        '<div id="root"><template id="B:0"></template></div>'
        f'<div hidden id="S:0">{TEXT}</div><script>$RC("B:0","S:0")</script>'
    )
    assert not document.script_shell


def data(value, kind="ld+json"):
    return f'<script type="application/{kind}">{json.dumps(value)}</script>'


OPENING = "The tide turns twice a day."
BODY = f"{OPENING}\n{WANTED} If a < b, oil it.\n{WANTED.replace('Wanted', 'Then')}"
LITTLE = f"<h1>Tides</h1><p>{OPENING}</p>"


@pytest.mark.parametrize(
    "held",
    [
        data({"@type": "NewsArticle", "articleBody": BODY}),
        data({"@graph": [{"@type": "WebSite"}, {"articleBody": f"<p>{BODY}</p>"}]}),
        data({"@type": "JobPosting", "description": f"&lt;p&gt;{BODY}&lt;/p&gt;"}),
        data({"mainEntity": {"@type": "Question", "acceptedAnswer": {"text": BODY}}}),
        data({"props": [{"title": "Oil", "body": TEXT}, {"title": "Tides", "body": BODY}]}, "json"),
    ],
)
def test_text_held_as_data_is_used_where_the_page_shows_little(held):
    markdown = read_html(held + LITTLE).markdown
    assert " ".join(markdown.split()) == " ".join(f"# Tides {BODY}".split())


@pytest.mark.parametrize(
    "page",
    [
        data({"articleBody": BODY}) + f"<h1>Tides</h1>{TEXT}",
        data({"articleBody": BODY, "hasPart": {"isAccessibleForFree": "False"}}) + LITTLE,
        data({"@type": "WebSite", "description": BODY}) + LITTLE,
        data({"title": "Privacy", "body": BODY}, "json") + LITTLE,
        '<script type="application/ld+json">' + "[" * 100_000 + f"</script>{LITTLE}",
    ],
    ids=["shown", "for subscribers", "about the site", "another page", "damaged"],
)
def test_other_data_is_not_used(page):
    assert "Wanted" not in read_html(page).markdown


@pytest.mark.parametrize(
    ("css", "is_shown"),
    [
        (".x{display:none}", False),
        ("/* a */ p{top:0} .w, #k { top: 0; visibility: hidden }", False),
        ("@media print{.w{top:0} .x{display:none}}", True),
        (".x{display:none} @media (min-width:40em){.x{display:inline}}", True),
        (".x{display:none} p:hover .x{display:inline}", True),
        (".closed .x{display:none}", True),
    ],
)
def test_words_that_a_style_rule_hides_for_good_are_nowhere(css, is_shown):
    markdown = read(f"<style>{css}</style><p>Give 5<span class=x id=k>0</span> mg").markdown
    assert markdown.endswith("Give 50 mg" if is_shown else "Give 5 mg")


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("<svg><style>a{}</style><text>2021</text><text>450</text></svg>", "2021 · 450"),
        ("<svg><foreignObject><div>Start</div></foreignObject></svg>", "Start"),
        ("<iframe srcdoc='<p>At 10<sup>2</sup> bar<script>a()</script>'></iframe>", "At 10^2 bar"),
        ("<textarea>pip install a\n  a --run</textarea>", "```\npip install a\n  a --run\n```"),
        ("<ol type=a><li>One<li>Two</ol>", "- (a) One\n- (b) Two"),
        ("<ul><li><i class='fa fa-times'></i> Phone</ul>", "- ✗ Phone"),
        ("<ul><li><input type=checkbox disabled checked> Oil</ul>", "- [x] Oil"),
        ("<table><tr><th>A<th>B<tr><td>Logs<td><svg></svg></table>", "| Logs | [image] |"),
    ],
)
def test_what_is_drawn_framed_or_in_a_box_is_kept(part, text):
    assert read(part).markdown.endswith(text)


@pytest.mark.parametrize(
    "part",
    [
        "<svg style='display:none'><text>Secret</text></svg>",
        "<svg hidden><text>Secret</text></svg>",
        "<svg><defs><text>Secret</text></defs></svg>",
        "<iframe width=0 srcdoc='<p>Secret'></iframe>",
        "<textarea hidden>Secret</textarea>",
    ],
)
def test_but_not_if_it_is_hidden(part):
    document = read(part)
    assert "Secret" not in document.markdown + document.aside


def test_characters_that_show_nothing_are_removed():
    assert read("<p>a\u2060b\u2062c\U000e0101d\ufff9e").markdown.endswith("abcde")


def test_comments_that_were_set_aside_are_noted():
    work = data({"@type": "NewsArticle"})
    comment = f"<div class=comment><time>May</time><p>{WANTED}</p></div>"
    form = f"<div class=comment-form><form><p>{WANTED}</p><textarea></textarea></form></div>"
    thread = "".join(comment.replace("May", month) for month in ("May", "June", "July"))
    assert read(thread, work).has_comments_aside
    assert read("", f"{work}<div id=comments>{comment}</div>").has_comments_aside
    assert not read(form, work).has_comments_aside
    assert not read(thread).has_comments_aside  # a discussion, whose replies are kept
