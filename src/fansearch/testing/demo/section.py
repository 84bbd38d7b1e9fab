"""The unit of text that the demo searches and serves."""

from dataclasses import dataclass, field

from fansearch.testing.messages import Collection, Item


@dataclass(frozen=True, slots=True)
class Section:
    """An entry on a page of the documentation, or a whole sample."""

    page: str  # its URL
    anchor: str
    title: str
    text: str  # a paragraph that starts with "## " is a heading
    collection: Collection = "web"
    facts: Item = field(default_factory=dict)  # further fields of its row, such as `published`
