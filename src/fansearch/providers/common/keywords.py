"""Turns a question into what a literal engine, which looks for every word it gets, can match."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile
from typing import Literal, NamedTuple

from fansearch.query.fields import without_fields
from fansearch.query.grammar import any_of
from fansearch.query.identifiers import split_identifiers
from fansearch.query.model import NO_OPERATORS, Clause, Filter, Query
from fansearch.ranking.words import FOREIGN_WORDS, STOP_WORDS, stem

FEW = 3  # so many keywords must all match
SEVERAL = 5  # of so many, one may be missing
LONGEST_TITLE = 20  # words

# Words about the search, and not about what is sought.
_TALK = re.compile(
    r"""(?ix)(?<![^\s(])(?:
        what(?:['’]?s|\ is)\ new(?=\ (?:in|on|with|about)\ )
        | (?:the\ )?(?:best|easiest|right)\ ways?\ (?:to|of)
        | (?:most\ recent|latest|newest|recent)(?!\ common\ )
          (?:\ (?:advances|developments|findings|news|progress|research|results|studies|work))?
        | (?:(?:academic|arxiv|key|new|research|scholarly|scientific)\ )?
          (?:articles|information|literature|papers|an?\ paper|preprints|publications|references
             |research|studies)
          \ (?:on|about|regarding|concerning|discussing|showing|examining|that)
        | (?:the\ )?(?:current\ )?state[ -]of[ -]the[ -]art\ (?:in|of|on|for) | explained[.?]?$
        | (?:(?:can|could)\ you\ )?(?:find|give|show|tell)\ me
        | (?:i\ am|i['’]m)\ looking\ for | please | (?:on|from)\ arxiv
        | ^(?:explain|describe|summari[sz]e|(?:look|search)(?:ing)?\ (?:for|up))
    )(?![\w-])"""
)
_PAPERS = re.compile(r" (?:arxiv |research )?papers(?=(?: \d{4})?[.?]?$)")
_NAMED_PAPERS = re.compile(r"(?:^|\b[Tt]he )\w+ papers")  # the Panama papers
_TIMELY = re.compile("(?i)latest|new|recent|articles|papers|preprints|research|studies")
_YEAR = re.compile(r"(?:(?<= )(?:in|from|since) 20[2-9]\d\b|(?<= )20[2-9]\d(?=[.?]?$))")
_CAPITALS = re.compile(r"(?<![^\s(])[A-Z][a-z]++(?: [A-Z][a-z]++)+(?![\w-])")
_CLITIC = re.compile(r"(?i)^(?:[cdjlmnst]|qu|dell|nell)'(?=[aeiouhéè])|'(?:s|re|ve|ll|d|m)$")
_WORD = re.compile(r"\b(?:IS NOT [A-Z]++|NOT (?:NULL|IN|EXISTS))\b|\S++")  # SQL stays whole
_PUNCTUATION = "\"'“”„‘«»()[]{}<>,;:?!¿¡…—–*`。、，？！「」"
_FUNCTION_WORDS = STOP_WORDS | frozenset(
    """anyone anything cannot else far how just many may might more most much must no one only
    other over per shall thus under upon used using very via whether whose within""".split()  # noqa: SIM905
)
_FOREIGN_FUNCTION_WORDS = FOREIGN_WORDS | frozenset(
    """au aux ce comment cómo cosa cual cuál die es für hoe im perché pourquoi qual quel quelle qué
    qui sind sont um van warum wat welche wer zum в во и из как какие какой на о по почему с
    такое что это для""".split()  # noqa: SIM905
)
_QUESTION = re.compile(
    r"(?i)(?:wh(?:at|en|ere|ich|o|y)|how|is|are|can|could|did|do|does|should)['’ ].*|.*\?"
)


class Keywords(NamedTuple):
    """The words of a query that are worth asking for, in its order and spelling."""

    words: tuple[str, ...]
    need: Literal["all", "most", "some"]  # how many a row must have; "most" is all but one
    title: str = ""  # the text whole, where it could be a name or a title
    names: tuple[str, ...] = ()  # of several words, such as "Monte Carlo"

    def strongest(self, count: int, *, names: bool = False) -> list[str]:
        """Those likely to be rarest: codes first, and then the longest.

        With `names`, a name is one term where not all must match: "Python Django" may be two.
        """
        words = self.words
        if names and self.names and self.need != "all":
            name_of = {word: name for name in self.names for word in name.split()}
            words = tuple({name_of.get(word, word): None for word in words})
        ranked = sorted(words, key=lambda word: (word[1:] == word[1:].lower(), -len(word)))
        return sorted(ranked[:count], key=words.index)


def subject(query: Query) -> str:
    """The query's words for an engine that does not get its identifiers or arXiv's fields."""
    text = without_fields(query.text) if query.fielded else query.text
    return without_identifiers(text) if query.identifiers else text


def without_identifiers(text: str) -> str:
    """Empty where only punctuation is left."""
    rest = split_identifiers(text)[1]
    return rest if any(map(str.isalnum, rest)) else ""


@lru_cache(maxsize=256)
def without_talk(text: str) -> str:
    """Without "latest papers on" and the like, and without a year that only says "recent"."""
    rest = _TALK.sub(lambda talk: talk[0] if _is_name(talk) else "", text)
    if "papers" in text and not _NAMED_PAPERS.search(text):
        rest = _PAPERS.sub("", rest)
    if rest == text:
        return text
    rest = " ".join((_YEAR.sub("", rest) if _TIMELY.search(text) else rest).split())
    return rest if any(map(str.isalnum, rest)) else text


def unsent(query: Query) -> frozenset[Filter]:
    """The filters that `split_clauses()` turns into plain words."""
    return frozenset({"phrase", "intitle"} if query.fielded or query.identifiers else ())


def split_clauses(query: Query) -> tuple[list[Clause], Keywords]:
    """The phrases, title words and choices, which must all match; and the other words."""
    if unsent(query):
        return [], keywords(subject(query), 0)
    if query.operators is NO_OPERATORS:
        return [], keywords(query.text, 0)
    marked, words = [], []
    for clause in query.clauses:
        if len(clause) > 1 or clause[0].phrase or clause[0].in_title:
            marked.append(clause)
        else:
            words.append(clause[0].text)
    found = keywords(" ".join(words), len(marked))
    return marked, found._replace(need="all") if " AND " in query.typed else found


@lru_cache(maxsize=256)  # each literal engine asks, for its request and again for its reply
def keywords(text: str, marked: int) -> Keywords:
    """`marked` counts the query's other conditions, such as phrases."""
    asked = without_talk(text)
    typed = _words(asked)
    kept = _meaningful(typed) or ([] if marked else typed)
    words = tuple({stem(word.lower()): word for word in kept}.values())
    is_sentence = len(kept) < len(typed) or (len(typed) > FEW and asked[-1] in ".?")
    count = len(words) + marked
    need: Literal["all", "most", "some"] = "some"
    if len(words) < 2 or count <= FEW - (is_sentence or bool(_YEAR.search(asked))):
        need = "all"
    elif len(words) <= (FEW if is_sentence else SEVERAL):
        need = "most"
    may_be_title = asked == text and len(typed) <= LONGEST_TITLE and not _QUESTION.fullmatch(text)
    return Keywords(words, need, text if may_be_title else "", _names(asked, kept))


def two_of_three(terms: Sequence[str]) -> list[str]:
    """Conditions for rows with terms from two of three groups. Each term stands in two."""
    return [any_of([t for at, t in enumerate(terms) if at % 3 != out]) for out in (2, 1, 0)]


def all_but_one(terms: Sequence[str], both: str) -> str:
    """A Boolean query for rows that lack at most one term. `both` is the engine's AND."""
    first, *rest = terms
    if len(rest) == 1:
        return f"({first} OR {rest[0]})"
    return f"(({first}{both}{all_but_one(rest, both)}) OR ({both.join(rest)}))"


def no_words(query: Query) -> str:
    """Why an engine for which the query has no words is not asked."""
    if query.identifiers:
        return "It does not look up this kind of identifier."
    return "It does not read arXiv's fields." if query.fielded else "It needs words to look for."


def some_words(count: int) -> str:
    """The caveat of an engine that was given only the strongest words."""
    return f"It was given only {count} of the query's words; try a few key terms."


def _is_name(talk: re.Match[str]) -> bool:
    """A capital that begins no sentence makes a name or a title: "Recent Advances"."""
    words = talk[0].split()[0 if talk.start() else 1 :]
    return any(word.istitle() and word[0] != "I" for word in words)


def _names(text: str, kept: list[str]) -> tuple[str, ...]:
    """Capitals show a name only beside keywords that have none, and not as a sentence's start."""
    if not any(word.islower() for word in kept):
        return ()
    runs = (run for run in _CAPITALS.finditer(text) if run.start() or run[0].count(" ") > 1)
    names = (" ".join(dropwhile(lambda word: word not in kept, run[0].split())) for run in runs)
    return tuple(name for name in names if " " in name)


def _words(text: str) -> list[str]:
    pieces = _WORD.findall(text.replace("’", "'"))
    words = [piece.strip(_PUNCTUATION).rstrip(_PUNCTUATION + ".") for piece in pieces]
    if "'" in text or "’" in text:
        words = [_CLITIC.sub("", word) for word in words]
    return [word for word in words if word.isalnum() or any(map(str.isalnum, word))]


def _meaningful(words: list[str]) -> list[str]:
    lowered = [word.lower() for word in words]
    ignored = _FUNCTION_WORDS
    if len(_FOREIGN_FUNCTION_WORDS.intersection(lowered)) > 1:
        ignored = ignored | _FOREIGN_FUNCTION_WORDS
    has_case = any(word.islower() for word in words) or len(words) <= FEW
    return [
        word
        for place, (word, lower) in enumerate(zip(words, lowered, strict=True))
        if not (lower in ignored or lower.endswith("n't"))
        or (has_case and word.isupper() and (len(word) > 1 or (place and word != "I")))  # WHO, T
    ]
