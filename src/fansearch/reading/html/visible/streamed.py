"""Move what a server sent late, or in a template, to where the page's scripts will show it."""

import re
from collections.abc import Iterator

from fansearch.reading.html.dom import Comment, Element, Node
from fansearch.reading.html.visible.hidden import named_by_scripts

_LATE = "template[for], [id*='S:']:is([hidden], [hidden] *), body > [hidden][id]:not([class])"
_PAIRS = re.compile(r"""\(\s*["']([\w:-]+)["']\s*,\s*["']([\w:-]+)["']""")  # $RC("B:0", "S:0")
_MOST_MOVES = 500  # each can deepen the tree


def put_in_place(body: Element) -> None:
    """A late part replaces its placeholder. One that a script names, but has none, ends `main`."""
    for template in body.select("template[shadowrootmode]"):
        template.replace_with(*_content(template))
    if not (parts := body.select(_LATE)):
        return
    by_id = {element.attr("id"): element for element in body.select("[id]")}
    scripts = " ".join(script.text for script in body.select("script"))
    partners = {a: b for pair in _PAIRS.findall(scripts) for a, b in (pair, pair[::-1])}
    looked_up = named_by_scripts(body)
    main = body.select_one("main, [role=main]") or body
    for number, part in enumerate(parts):
        name = part.attr("for") or part.attr("id") or ""
        names = (partners.get(name), name.replace("S:", "B:"), name.replace("S:", "P:"))
        place = next((by_id[one] for one in names if by_id.get(one, part) != part), None)
        if place and number < _MOST_MOVES and _can_move(part, place, body):
            del by_id[place.attr("id")]
            for fallback in list(_fallback(place)):
                fallback.extract()
            place.replace_with(*_content(part))
        elif ("S:" in name or name in looked_up) and _can_move(part, main, body):
            main.append(Element("div", children=_content(part)))


def _content(holder: Element) -> list[Node]:
    return [node for part in holder for node in part] if holder.tag == "template" else list(holder)


def _can_move(part: Element, place: Element, body: Element) -> bool:
    around = {place, *place.ancestors}
    return body in around and part not in around


def _fallback(place: Element) -> Iterator[Node]:
    """What React shows meanwhile: all from `<!--$?-->` to its `<!--/$-->`."""
    before = place.previous_sibling
    depth = int(type(before) is Comment and before.data == "$?")
    for node in place.next_siblings if depth else ():
        if type(node) is Comment:
            depth += node.data.startswith("$") - (node.data == "/$")
        if not depth:
            return
        yield node
