"""Words into lines, and lines into text with its raised and lowered parts marked."""

import re
from collections import Counter, defaultdict
from functools import reduce
from itertools import pairwise

from fansearch.reading.markup import END, LOWERED, RAISED, with_scripts
from fansearch.reading.pdf import direction
from fansearch.reading.pdf.glyphs import BROKEN, with_accents
from fansearch.reading.pdf.model import Font, Line, Word

BULLET = re.compile(r"[•●○◦▪■□‣∙·\uf0a7\uf0b7\uf0d8\uf0fc]")
MARKER = re.compile(rf"{BULLET.pattern}|[-–*]|\(?(?:\d{{1,3}}|[a-z])[.)]|\[\w+\]")
CAPTION = re.compile(r"(?:fig(?:ure|\.)|table|diagram|chart|exhibit) ?[A-Z]?\.?\d", re.IGNORECASE)
SENTENCE_ENDS = '.?!:”"。'
_FIGURE = re.compile(r"\W*\d[\d\W]*")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]{2}")  # Thai, Chinese, Japanese


def with_drop_capitals(words: list[Word]) -> list[Word]:
    """Gives each large initial to the word that it begins."""
    for letter in [word for word in words if len(word.text) == 1 and word.size > 20][:20]:
        beside = (
            word
            for word in words
            if 2 * word.size < letter.size
            and abs(word.start - letter.end) < word.size
            and letter.size / 5 < letter.baseline - word.baseline < letter.size
        )
        rest = min(beside, key=lambda word: word.baseline, default=None)
        if rest and letter.text.isupper():
            rest.text, rest.attached = letter.text + rest.text, False
            words = [word for word in words if word is not letter]
    return words


def drawn_lines(words: list[Word]) -> list[Line]:
    """Each run of words that was drawn along one baseline."""
    lines: list[Line] = []
    main = None  # the largest word of the last line
    for word in words:
        onward = main and word.start > lines[-1][-1].start - 2 * word.size
        if (
            main
            and onward
            and (word.attached or main.shares_line(word))
            and word.size > main.size / 2.5
        ):
            lines[-1].append(word)
            main = word if word.size >= main.size else main
        else:
            lines.append([word])
            main = word
    return lines


def mended(lines: list[Line]) -> list[Line]:
    """Joins the parts of a line that were drawn apart, such as a bullet or a word in italics."""
    whole: list[Line] = []
    bands: defaultdict[int, list[Line]] = defaultdict(list)
    for line in sorted(lines, key=lambda line: line[0].start):
        main = main_word(line)
        band = int(main.baseline // 8)
        for other in (other for at in (band, band - 1, band + 1) for other in bands[at][:-9:-1]):
            reach = 3 if len(other) == 1 and MARKER.fullmatch(other[0].text) else 0.7
            if main.font.typed:
                reach = 30  # a form's value belongs with its label
            theirs = main_word(other)
            size = min(main.size, theirs.size)
            close = abs(main.baseline - theirs.baseline) < 0.6 * size and main.turns == theirs.turns
            if close and line[0].start - other[-1].end < reach * size:
                other[:] = _left_to_right(pieces(other + line))
                break
        else:
            whole.append(line)
            bands[band].append(line)
    return whole


def into_lines(words: list[Word]) -> list[Line]:
    """By place, from the top left. Words that touch stay together."""
    placed = sorted(((main_word(piece), piece) for piece in pieces(words)), key=_height)
    lines: list[tuple[Word, list[Line]]] = []
    for main, piece in placed:
        if lines and lines[-1][0].shares_line(main):
            first, line = lines.pop()
            lines.append((main if main.size > first.size else first, line))
            line.append(piece)
        else:
            lines.append((main, [piece]))
    return [_left_to_right(line) for _, line in lines]


def pieces(words: list[Word]) -> list[Line]:
    """The words, with those that touch kept together."""
    parts: list[Line] = []
    for word in words:
        if word.attached and parts and parts[-1][-1].number == word.number - 1:
            parts[-1].append(word)
        else:
            parts.append([word])
    return parts


def _left_to_right(parts: list[Line]) -> Line:
    return [word for piece in sorted(parts, key=lambda piece: piece[0].start) for word in piece]


def _height(placed: tuple[Word, Line]) -> tuple[int, float]:
    return placed[0].turns, placed[0].baseline


def main_word(words: list[Word]) -> Word:
    """The one that gives the baseline: the largest, unless that is a drop capital."""
    if len(words) == 1:
        return words[0]
    tallest = 2 * max(words, key=lambda word: len(word.text)).size
    return max(words, key=lambda word: word.size if word.size <= tallest else 0)


def usual_setting(words: list[Word]) -> tuple[float, Font]:
    """The size and font of most of the text."""
    counts: Counter[tuple[float, Font]] = Counter()
    for word in words:
        counts[word.size, word.font] += len(word.text)
    return counts.most_common(1)[0][0]


def phrases(line: Line, gap: float) -> list[Line]:
    """The line, cut at each space that is wider than `gap` times the size of its type."""
    parts = [[line[0]]]
    for before, word in pairwise(line):
        if not word.attached and word.start - before.end > gap * word.size:
            parts.append([])
        parts[-1].append(word)
    return parts


def bare_text(words: list[Word]) -> str:
    """Without marks or reordering: for rules to look at."""
    return "".join(" " * (not word.attached) + word.text for word in words).lstrip()


def is_figure(words: list[Word]) -> bool:
    """Whether the words are only a number, as a table's cell would have it."""
    return bool(_FIGURE.fullmatch(bare_text(words)))


def line_texts(lines: list[Line]) -> list[str]:
    """The text of each line, in the order in which it is read."""
    texts = [with_accents(with_scripts(_marked(line))) for line in lines]
    if not direction.RIGHT_TO_LEFT.search(whole := "".join(texts)):
        return texts
    backward = direction.is_right_to_left(whole)
    return [direction.in_reading_order(text, right_to_left=backward) for text in texts]


def flowing_text(lines: list[Line]) -> str:
    """The lines as one."""
    return reduce(joined_up, line_texts(lines)) if lines else ""


def joined_up(text: str, after: str) -> str:
    """Two lines of a paragraph as one."""
    if re.fullmatch(r"\w-", text[-2:]):
        return text[:-1] + BROKEN + after
    unspaced = re.fullmatch(rf".?{BROKEN}|\w[–—]", text[-2:]) or _UNSPACED.fullmatch(
        text[-1:] + after[:1]
    )
    return text + " " * (not unspaced) + after


def _marked(line: Line) -> str:
    parts, base, before = [], None, None
    for word, after in zip(line, [*line[1:], None], strict=True):
        near = before is not None and word.start - before.end < word.size
        mark = _position(word, base) if base and near else ""
        if not mark and after and after.start - word.end < word.size and word.size < after.size:
            mark = _position(word, after)  # a mark may come first, as in ¹Department
        if before and not (word.attached and word.number == before.number + 1):
            parts.append(RAISED + " " + END if mark == RAISED and parts[-1][-1] == END else " ")
        parts.append(mark + word.text + END if mark else word.text)
        base, before = base if mark else word, word
    return "".join(parts)


def _position(word: Word, base: Word) -> str:
    """Whether the word is raised or lowered beside another."""
    rise, scale = (base.baseline - word.baseline) / base.size, word.size / base.size
    if len(word.text) > 3 and word.text.isalpha() and not word.attached:
        return ""  # in a scan's text layer, whole words differ in size and height
    if scale < 0.92:
        return RAISED if rise > 0.15 else LOWERED if rise < -0.08 else ""
    if scale < 1.05 and word.attached and base.text[-1].isalnum():
        return RAISED if rise > 0.25 else LOWERED if rise < -0.15 and word.text.isdecimal() else ""
    return ""
