"""What was typed into a PDF's form or noted on its pages, which the text layer lacks."""

from liteparse.types import FormField, ParsedPage

from fansearch.reading import markup
from fansearch.reading.pdf.glyphs import tidy
from fansearch.reading.pdf.model import Font, Word
from fansearch.reading.pdf.places import box_from
from fansearch.untrusted import one_line

_SIZE = 10.0
_NOT_NOTES = ("link", "popup", "widget")


def form_values(page: ParsedPage | None) -> list[Word]:
    """Each value as a word in its field's place, so that it follows its printed label."""
    words = []
    for field in (page and page.form_fields) or ():
        if field.rect and (text := tidy(one_line(_value(field)))):
            box = box_from(field.rect)
            baseline = min(box.middle[1] + _SIZE / 3, box.top + 1.5 * _SIZE)
            words.append(Word(text, box, box.left, box.right, baseline, _SIZE, Font(typed=True)))
    return words


def notes(page: ParsedPage | None) -> list[str]:
    """The comments on a page, each marked as a note."""
    return [
        f"(Note: {markup.plain(text)})"
        for note in (page and page.annotations) or ()
        if note.subtype.lower() not in _NOT_NOTES and (text := one_line(note.contents or ""))
    ]


def _value(field: FormField) -> str:
    if field.checked is not None:
        return "[x]" if field.checked else "[ ]"
    return ", ".join(field.selected_options) or field.value or ""
