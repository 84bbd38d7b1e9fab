"""One document as passages, with all that can be known of them without the other sources."""

import re
from dataclasses import dataclass, replace

from fansearch.reading.passages.links import without_links
from fansearch.reading.passages.matching import Counts, term_counts
from fansearch.reading.passages.splitting import GAP, Span, has_words, split

PASSAGE_BYTES = 850  # a usual paragraph; about 180 tokens of English

# A capital within a sentence, or a number that is not a footnote's.
_NAME_OR_NUMBER = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+|(?<![A-Za-z\d\[])\d+(?:[.,]\d+)*")


@dataclass(frozen=True, slots=True)
class Passage:
    """A passage, and what it has of the query."""

    span: Span
    terms: Counts  # a heading above it counts as one more mention
    facts: int  # the different names and numbers in it, but the query's own


@dataclass(frozen=True, slots=True)
class Prepared:
    """A document's passages in order, and the text in which they lie."""

    text: str
    passages: list[Passage]
    aside_start: int  # from here on, the text is what was set aside as clutter


def prepare(markdown: str, aside: str, query: str, start: int = 0) -> Prepared:
    """The passages from `start` on, without link targets; of `aside`, only those that match."""
    main, aside = without_links(markdown), without_links(aside)
    text, shift = main + GAP + aside, len(main + GAP)
    skipped = len(without_links(markdown[:start]))
    spans = [span for span in split(main, PASSAGE_BYTES) if span.end > skipped] + [
        replace(span, start=span.start + shift, end=span.end + shift, headings=())
        for span in split(aside, PASSAGE_BYTES)
    ]
    bodies = [text[span.start : span.end] for span in spans]
    # The document's title stands over every passage, so it tells none from another.
    headings = list({one for span in spans for one in span.headings if one.offset or one.level > 1})
    in_heading = dict(zip(headings, term_counts(query, [h.text for h in headings]), strict=True))
    asked = set(re.findall(r"\w+", query.title()))
    passages = []
    for span, body, terms in zip(spans, bodies, term_counts(query, bodies), strict=True):
        for term in {term for heading in span.headings for term in in_heading.get(heading, ())}:
            terms[term] = terms.get(term, 0) + 1
        if has_words(body) and (terms or span.start < shift):
            passages.append(Passage(span, terms, len(set(_NAME_OR_NUMBER.findall(body)) - asked)))
    return Prepared(text, passages, shift)
