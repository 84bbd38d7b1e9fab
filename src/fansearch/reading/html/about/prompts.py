"""A page that only asks for consent: to cookies, to terms, or to an age check."""

import re

from fansearch.reading.html.content.boxes import HEADINGS, Page
from fansearch.reading.html.dom import Element, text_of, text_within
from fansearch.reading.html.sizes import SENTENCE, is_label, size_of
from fansearch.reading.html.visible.hidden import BUTTONS

_LONGEST = 3000
_LABEL = 20
_OPENING = 300
_AGREES = re.compile(
    r"a[ck][ckz]ept(?!ed|able|ance)|agree(?!ment)"
    r"|allow|consent|i(?: a|.)m (?:over |at least )?(?:18|21)|zustimm|stimme zu"
    r"|einverstanden|acep|aceit|accett|akkoord|zgadzam|souhlas|elfogad|godk|godta|hyväksy|kabul"
    r"|setuju|đồng ý|прин[яи]|прийн|согла|αποδοχ|موافق|قبول|מסכים|स्वीकार|ยอมรับ|同意|接受|동의",
    re.IGNORECASE,
)
_SUBJECT = re.compile(
    r"cookie|consent|privac|personal (?:data|information)|(?:18|21) (?:years|or o)|over (?:18|21)"
    r"|legal drinking age"
    r"|datenschutz|einwillig|données|ciastecz|eväste|çerez|süti|kakor|куки|クッキー|쿠키|隐私",
    re.IGNORECASE,
)
_NAMED = "dialog, [role$=dialog], [id*=consent i], [class*=consent i], [action*=consent i]"


class Prompt:
    """Finds the prompt at once, since pruning takes its buttons away."""

    def __init__(self, body: Element) -> None:
        self._block: Element | None = None
        buttons = _buttons(body) if text_within(body, _LONGEST) else []
        for block in dict.fromkeys(filter(None, map(_block_around, buttons))):
            if _asks_for_consent(block):
                self._block = block
                break

    def is_all_of(self, content: Page) -> bool:
        """Beside the prompt there are only headings and labels, or more words about it."""
        if self._block is None or content.linked > _OPENING / 2:
            return False
        if self._block == content.element:
            return True
        if self._block in content.element.ancestors:
            return bool(_SUBJECT.search(text_of(content.element)[:_OPENING]))
        inside = {self._block, *self._block.select("*")}
        rest = " ".join(
            text_of(box.element)
            for box in content.outermost(lambda box: box.own > 0 or box.tag in HEADINGS)
            if box.element not in inside and box.tag not in HEADINGS and not box.is_link
        )
        is_more = self.is_in(content) and len(rest) < _LONGEST and _SUBJECT.search(rest[:_OPENING])
        return content.own == 0 and (is_label(rest) or bool(is_more))

    def is_in(self, content: Page) -> bool:
        """It was not set aside as a banner."""
        return self._block is not None and content.element.closest("body") in (
            self._block,
            *self._block.ancestors,
        )


def _buttons(block: Element) -> list[Element]:
    """A link counts if it says "Accept" or the like, and little else."""
    links = [link for link in block.select("a[href]")[:50] if len(link.text) < _LABEL]
    agreeing = [link for link in links if _AGREES.match(link.text.strip())]
    return list(dict.fromkeys(block.select(BUTTONS) + agreeing))[:20]


def _block_around(button: Element) -> Element | None:
    """The nearest that has words of its own beside its buttons."""
    for block in button.ancestors:
        if not isinstance(block, Element):
            break
        beside = size_of(block.text) - sum(size_of(one.text) for one in _buttons(block))
        if beside >= SENTENCE or block.tag == "body":
            return block
    return None


def _asks_for_consent(block: Element) -> bool:
    """It takes two signs, of which a choice between buttons holds in any language."""
    text = text_of(block)
    labels = [text_of(one) or one.attr("value") or "" for one in _buttons(block)]
    agrees = any(map(_AGREES.search, labels))
    is_about = bool(_SUBJECT.search(text[:_OPENING]) or block.matches(f"{_NAMED}, :has({_NAMED})"))
    # A shop offers a choice too, but with a price.
    offers_choice = len(labels) > 1 and (agrees or not re.search(r"\d", _SUBJECT.sub("", text)))
    if len(text) > 2 * _OPENING:
        return is_about and agrees
    return agrees + is_about + offers_choice >= 2
