import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.ranking.words import fold, positions, terms_of


def found(query, text):
    return sum(positions(term, [fold(text)])[0] >= 0 for term in terms_of(query))


@pytest.mark.parametrize(
    ("query", "text", "count"),
    [
        ("ai", "Rain and aid", 0),
        ("ai", "Rain, aid and (AI)", 1),
        ("cat", "Categories", 0),
        ("cat", "Categories of cats", 1),
        ("studies hoping", "A study of hope", 2),
        ("study hope", "Studies in hoping", 2),
        ("the tide", "The moon", 0),
        ("the who", "The Who", 2),
        ("cafe STRASSE lodz", "Café—Straße, Łódź", 3),
        ("café", "cafe\u0301s", 1),
        ("istanbul", "İSTANBUL", 1),
        ("finance gpu", "ﬁ\u00adnance ＧＰＵ™", 2),
        ("книги", "Новая КНИГА", 1),
        ("кот", "который", 0),
        ("मौसम", "आज का मौसम।", 1),
        ("मौसम", "मासूम", 0),
        ("كتاب", "كِتَاب", 1),
        ("固态电池量产时间", "固态电池何时量产", 4),
        ("电池", "充电，池塘", 0),
        ("python 教程", "最好的Python教程", 2),
        ("猫", "小猫咪", 1),
        ("東京の天気", "今日の東京の天気予報", 4),
        ("서울", "서울에서", 1),
        ("ข้าว", "กินข้าวผัด", 3),
    ],
)
def test_terms_match_whole_words_in_any_script(query, text, count):
    assert found(query, text) == count


@given(st.text(max_size=30) | st.just("a\ud800b"))
def test_a_text_has_all_of_its_own_terms(text):
    assert found(text, text) == len(terms_of(text))
