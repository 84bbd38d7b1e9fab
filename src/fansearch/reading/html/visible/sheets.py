"""Apply the page's own simple style rules to the words that they hide, raise or strike."""

from fansearch.reading import styles
from fansearch.reading.html.dom import Element, is_among_words

_MOST_RULES = 200


def apply_style_sheets(body: Element) -> None:
    """Copies such a rule to the `style` of its words. Blocks are left, as scripts show them."""
    sheets = (body.parent or body).select("style:not([media*=print], [media*=width], noscript *)")
    css = "".join(sheet.text for sheet in sheets)
    for selector, declaration in list(styles.shifted(css).items())[:_MOST_RULES]:
        for words in body.select("span" + selector):
            _add_style(words, declaration)
    hidden = set(sorted(styles.hidden(css))[:_MOST_RULES])
    if _words(body, hidden):  # spares most pages the count
        for words in _words(body, hidden & styles.used_once(css)):
            _add_style(words, "display:none")


def _words(body: Element, selectors: set[str]) -> list[Element]:
    """Those in a sentence that no other class, nor their own style, could show."""
    wanted = f"span:not(:empty, [class*=' '], [style*=display]):is({','.join(selectors)})"
    return list(filter(is_among_words, body.select(wanted))) if selectors else []


def _add_style(element: Element, declaration: str) -> None:
    element.attrs["style"] = f"{declaration};{element.attr('style') or ''}"
