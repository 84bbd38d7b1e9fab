"""Answer boxes, infoboxes and spelling corrections."""

import pytest

URL = "https://example.org/tide"
GRAPH = {"title": "Tide", "description": "The sea rises.", "attributes": {"Cause": "Moon"}}
INFOBOX = {
    "infobox": "Tide",
    "id": "Q23384",
    "urls": [{"url": URL}],
    "content": "The sea rises.",
    "attributes": [{"label": "Cause", "value": "Moon"}, {"label": "Map", "image": {}}],
}
BRAVE = {"url": URL, "title": "Tide", "long_desc": "The <b>sea</b> rises."}
DUCK = f"""<h1 class="zci__heading"><a href="{URL}">Tide</a></h1>
<div class="zci__result">The sea rises.</div>""".encode()


def rows(count):
    return [{"link": f"https://example.org/{n}", "title": "Tides"} for n in range(count)]


@pytest.mark.parametrize(
    ("name", "body", "facts"),
    [
        ("searxng", {"results": [], "infoboxes": [INFOBOX]}, " Cause: Moon"),
        ("serper", {"knowledgeGraph": {**GRAPH, "descriptionLink": URL}}, " Cause: Moon"),
        ("serper", {"answerBox": {"title": "Tide", "snippet": "The sea rises.", "link": URL}}, ""),
        ("serply", {"results": [], "knowledge_graph": {**GRAPH, "link": URL}}, " Cause: Moon"),
        ("brave", {"type": "search", "infobox": {"results": [BRAVE]}}, ""),
        ("brave", {"type": "search", "faq": {"results": [BRAVE]}}, ""),
        ("duckduckgo", DUCK, ""),
    ],
)
def test_a_box_with_a_link_is_a_row(name, body, facts, ask):
    [hit] = ask(name).parse(body).hits
    assert (hit.url, hit.title, hit.snippet) == (URL, "Tide", f"The sea rises.{facts}")


def test_a_box_without_a_link_is_neither_a_row_nor_a_loss(ask):
    answers = ["42", {"answer": "42", "url": None}, {"answer": "Twice a day", "url": URL}]
    page = ask("searxng").parse({"results": [], "answers": answers})
    assert ([hit.snippet for hit in page.hits], page.partial) == (["Twice a day"], "")


def test_answers_lead_panels_follow_the_best_and_other_questions_only_fill_up(ask):
    boxes = {
        "answerBox": {"link": "https://example.org/answer"},
        "knowledgeGraph": {"website": "https://example.org/panel"},
        "peopleAlsoAsk": [{"link": "https://example.org/question"}, {"question": "Why?"}],
    }

    def order(count):
        hits = ask("serper").parse({"organic": rows(count), **boxes}).hits
        return " ".join(hit.url.rpartition("/")[2] for hit in hits)

    assert order(5) == "answer 0 1 2 panel 3 4"
    assert order(1) == "answer 0 panel question"


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("searxng", {"results": [], "corrections": ["neap tide"]}),
        ("serper", {"organic": [], "searchInformation": {"didYouMean": "neap tide"}}),
        ("serper", {"organic": [], "searchInformation": {"showingResultsFor": "neap tide"}}),
        ("brave", {"type": "search", "query": {"altered": "neap tide"}}),
        ("duckduckgo", b'<p class="no-results"></p><p id="did_you_mean"><a>neap <b>tide</b></a>'),
    ],
)
def test_a_spelling_correction_is_passed_on(name, body, ask):
    assert '"neap tide"' in ask(name, "neep tide").parse(body).caveat
