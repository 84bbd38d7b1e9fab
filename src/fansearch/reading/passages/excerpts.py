"""What one read gives of a document: its text from an offset on, or its best passages."""

from dataclasses import dataclass, replace

from fansearch.reading.passages.packing import pack
from fansearch.reading.passages.preparing import Prepared
from fansearch.reading.passages.scoring import WORDS_ALONE, Pool, pool_of
from fansearch.reading.passages.splitting import GAP, cut
from fansearch.tokens import count_tokens, usable

_ASIDE_RANK = 3  # clutter is added to a whole text only where it is among the best matches
_ASIDE_TOKENS = 1000  # of it, where there is no budget
_ASIDE_NOTE = (
    "After the […] comes text from outside the page's main content that matches the query."
)
_PASSAGES_NOTE = "These are the passages that best match the query, not the whole text."


@dataclass(frozen=True, slots=True)
class Excerpt:
    """What one read gives of a text."""

    content: str
    next_offset: int | None = None
    note: str | None = None


def from_offset(text: str, max_tokens: int | None, offset: int) -> Excerpt:
    """As much of the text as the budget holds."""
    if offset and offset >= len(text):
        return Excerpt("", note=f"The offset is past the end of the text, at {len(text)}.")
    end = len(text) if max_tokens is None else cut(text, offset, usable(max_tokens))
    return Excerpt(text[offset:end], end if end < len(text) else None)


def best_passages(pool: Pool, start: Excerpt, max_tokens: int) -> Excerpt:
    """The passages that fill the budget, or else `start`, the text's own start."""
    if content := _packed(pool, usable(max_tokens)):
        return Excerpt(content, note=_PASSAGES_NOTE)
    return replace(start, note="No passage matches the query, so this is the start.")


def with_aside(query: str, document: Prepared, whole: Excerpt, max_tokens: int | None) -> Excerpt:
    """A text that fits its budget, and after it the set-aside text that matches as well as it."""
    pool = pool_of(query, [document], weights=WORDS_ALONE)
    extra = [it for it in pool.best_first[:_ASIDE_RANK] if it.span.start >= document.aside_start]
    if not extra:
        return whole
    room = usable(max_tokens) - count_tokens(whole.content + GAP) if max_tokens else _ASIDE_TOKENS
    if added := _packed(replace(pool, best_first=extra), room):
        return Excerpt(whole.content + GAP + added, note=_ASIDE_NOTE)
    is_best = extra[0] == pool.best_first[0]
    return best_passages(pool, whole, max_tokens) if is_best and max_tokens else whole


def _packed(pool: Pool, tokens: int) -> str:
    room = tokens
    while (text := GAP.join(pack(pool, room).get(0, ()))) and count_tokens(text) > tokens:
        room -= count_tokens(text) - tokens
    return text
