"""The three measures of opendataloader-bench, each from 0 to 1."""

import html
import re
from dataclasses import dataclass, field

from apted import APTED, Config
from rapidfuzz.distance import Indel, Levenshtein

from fansearch.reading.document import PAGE_MARK

_PIPE_TABLE = re.compile(r"^(\|.*\|)\n\|(?: --- \|)+((?:\n\|.*\|)*)$", re.MULTILINE)


@dataclass(eq=False)
class _Tree:
    label: object
    text: str = ""
    children: list["_Tree"] = field(default_factory=list)

    @property
    def nodes(self) -> int:
        return 1 + sum(child.nodes for child in self.children)


class _Edits(Config):
    def rename(self, old: _Tree, new: _Tree) -> float:
        return Levenshtein.normalized_distance(old.text, new.text) if old.label == new.label else 1


def measure(markdown: str, truth: str) -> dict[str, float]:
    """Tables and headings count only where the truth has some."""
    markdown = _PIPE_TABLE.sub(_as_html, PAGE_MARK.sub("", markdown))
    scores = {"order": Indel.normalized_similarity(_flat(markdown), _flat(truth))}
    for name, parse, counted_root in (("tables", _tables, 0), ("headings", _sections, 1)):
        ours, true = parse(markdown), parse(truth)
        if true and not ours:
            scores[name] = 0
        elif true:
            edits = APTED(ours, true, _Edits()).compute_edit_distance()
            scores[name] = max(0, 1 - edits / (max(ours.nodes, true.nodes) - 1 + counted_root))
    return scores


def _flat(text: str) -> str:
    return " ".join(text.split())


def _as_html(table: re.Match[str]) -> str:
    rows = []
    for line in (table[1] + table[2]).split("\n"):
        tag = "td" if rows else "th"
        cells = (html.escape(cell.strip()) for cell in line[1:-1].split("|"))
        rows.append("".join(f"<{tag}>{cell}</{tag}>" for cell in cells))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def _tables(text: str) -> _Tree | None:
    def inside(tag: str, markup: str) -> list[tuple[str, str]]:
        return re.findall(rf"<{tag}\b([^>]*)>(.*?)</{tag}>", markup, re.DOTALL)

    def cell(attributes: str, content: str) -> _Tree:
        spans = dict(re.findall(r'(\w+span)="(\d+)"', attributes))
        label = spans.get("colspan", "1"), spans.get("rowspan", "1")
        return _Tree(label, _flat(html.unescape(content)))

    def row(markup: str) -> _Tree:
        return _Tree("row", children=[cell(*found) for found in inside("t[dh]", markup)])

    tables = [
        _Tree("table", children=[row(markup) for _, markup in inside("tr", table)])
        for _, table in inside("table", text)
    ]
    return _Tree("page", children=tables) if tables else None


def _sections(text: str) -> _Tree | None:
    def body(prose: str) -> list[_Tree]:
        return [_Tree("text", _flat(prose))] if prose.strip() else []

    lead, *parts = re.split(r"^#{1,6} +(.*)$", text, flags=re.MULTILINE)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    sections = [_Tree("heading", _flat(title), body(prose)) for title, prose in pairs]
    return _Tree("page", children=body(lead) + sections) if sections else None
