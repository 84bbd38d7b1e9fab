import pytest

from fansearch.hit import Hit
from fansearch.query.parse import parse_query
from fansearch.ranking.listing import Listing
from fansearch.ranking.pipeline import rank_listings

QUERY = "sourdough starter hydration ratio"
GOOD = [
    "Sourdough starter hydration: how much flour and water",
    "The right ratio for a sourdough starter, by flour",
    "Stiff or liquid starter? Hydration, water and your bread",
    "Feeding ratio for sourdough bread",
    "Sourdough hydration explained",
]
BANKS = [f"Sign in to your account at {name} Bank" for name in "ABCDEF"]
SYNONYMS = ["Levain: flour to water", "Water in leaven bread", "Which flour for wild bread"]
GERMAN = ["Anstellgut füttern", "Der Sauerteig und das Wasser", "Teigausbeute für Anfänger"]
JAPANESE = ["サワー種の加水率", "天然酵母の育て方", "パン種と水の割合"]


def listing(name, titles, weight=1.0, kind="web", **fields):
    hits = [Hit(f"https://{name}.example/{n}", title, **fields) for n, title in enumerate(titles)]
    return Listing(name, weight, kind, hits)


def ranked(*listings, query=QUERY, **options):
    return rank_listings(parse_query(query, **options), listings)


def sources(ranking):
    return [row["source"] for row in ranking.rows]


@pytest.mark.parametrize("weight", [0.5, 1.4, 100])
@pytest.mark.parametrize("ending", ["", ": open a starter account"])
def test_another_questions_answers_are_flagged_and_left_out(weight, ending):
    junk = listing("junk", [title + ending for title in BANKS], weight)
    ranking = ranked(junk, listing("good", GOOD, 0.6))
    assert sources(ranking) == ["good"] * 5
    assert ranking.off_topic == {"junk"}


def test_a_short_list_that_may_be_synonyms_goes_last_but_stays():
    good = listing("good", ["Heart attack symptoms", "Signs of a heart attack", "Attack"], 0.6)
    other = listing("other", ["Myocardial infarction", "Coronary syndrome", "Chest pain"], 100)
    ranking = ranked(other, good, query="heart attack symptoms")
    assert sources(ranking) == ["good"] * 3 + ["other"] * 3
    scores = [row["score"] for row in ranking.rows]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("count", [1, 2])
def test_junk_too_short_to_judge_does_not_lead(count):
    ranking = ranked(listing("junk", BANKS[:count], 1.2), listing("good", GOOD[:2], 0.6))
    assert sources(ranking) == ["good"] * 2 + ["junk"] * count


def test_a_first_row_with_no_term_falls_below_one_with_some():
    ranking = ranked(listing("one", ["Football", "Hydration", GOOD[0]]))
    assert ranking.rows[-1]["title"] == "Football"


def test_a_raised_weight_lifts_a_list_with_few_of_the_terms():
    broad = listing("wiki", ["Sourdough", "Sourdough bread", "Starter"], 5, "reference")
    assert sources(ranked(broad, listing("good", [QUERY] * 3)))[0] == "wiki"


def test_two_providers_with_the_same_junk_do_not_vouch_for_each_other():
    junk = listing("junk", BANKS, 2)
    ranking = ranked(junk, Listing("twin", 2, "web", junk.hits), listing("good", GOOD))
    assert ranking.off_topic == {"junk", "twin"}


def test_a_model_that_wrote_about_something_else_is_flagged():
    def grounded(snippet):
        return listing("model", ["example.org"] * 4, 1.4, snippet=snippet, generated=True)

    assert ranked(grounded(BANKS[0]), listing("good", GOOD)).off_topic == {"model"}
    assert not ranked(grounded(GOOD[0]), listing("good", GOOD)).off_topic


def test_junk_alone_is_flagged_but_returned():
    ranking = ranked(listing("junk", BANKS))
    assert ranking.off_topic == {"junk"}
    assert len(ranking.rows) == len(BANKS)


@pytest.mark.parametrize("titles", [SYNONYMS, GERMAN, JAPANESE, BANKS[:2], [""] * 5])
def test_other_words_are_kept_but_do_not_lead(titles):
    ranking = ranked(listing("other", titles, 1.2), listing("good", GOOD))
    assert not ranking.off_topic
    assert sources(ranking).count("other") == len(titles)
    assert sources(ranking)[0] == "good"


def test_an_encyclopedias_broad_articles_are_not_junk():
    articles = listing("wiki", ["Sourdough", "Baker percentage", "Pre-ferment"], 0.6, "reference")
    assert not ranked(articles, listing("good", GOOD)).off_topic


def test_junk_in_another_language_cannot_be_told_but_stays_below():
    ranking = ranked(listing("other", JAPANESE, 100), listing("good", GOOD))
    assert sources(ranking)[:3] == ["good"] * 3


@pytest.mark.parametrize(
    ("query", "titles"),
    [(QUERY, GERMAN), (QUERY, JAPANESE), ("サワー種", GOOD), ("sourdogh hydraton", GOOD)],
)
def test_translations_and_corrected_spellings_alone_are_not_flagged(query, titles):
    assert not ranked(listing("only", titles), query=query).off_topic


def test_a_first_row_without_the_querys_words_is_not_lost():
    ranking = ranked(listing("one", ["Levain upkeep", *GOOD, *GOOD]), listing("two", GOOD, 0.8))
    assert "Levain upkeep" in [row["title"] for row in ranking.rows]  # ten of sixteen


def test_chinese_is_matched_without_spaces():
    one = listing("one", ["足球联赛今晚开幕", "固态电池何时量产"])
    junk = listing("junk", ["足球比分", "球队转会消息", "世界杯赛程"], 2)
    ranking = ranked(one, junk, query="固态电池量产时间")
    assert [row["title"] for row in ranking.rows[:2]] == ["固态电池何时量产", "足球联赛今晚开幕"]
    assert ranking.off_topic == {"junk"}


def test_papers_do_not_crowd_an_everyday_query():
    web = listing("web", [QUERY] * 10, 1.1)
    papers = listing("papers", [QUERY] * 10, 0.9, "papers")
    assert sources(ranked(web, papers))[:5] == ["web"] * 5
    assert "papers" in sources(ranked(web, papers, vertical="scholar"))[:5]
    web.hits[-1] = Hit("https://arxiv.org/abs/2403.01234", QUERY)
    assert "papers" in sources(ranked(web, papers))[:5]
