"""The samples were written by python-docx, XlsxWriter, openpyxl, python-pptx, pandoc and
LibreOffice.
"""

import random
import zipfile
from io import BytesIO
from pathlib import Path

import pytest

from fansearch import to_markdown
from fansearch.reading.convert import convert, file_type
from fansearch.reading.document import PAGE_MARK, Unreadable
from fansearch.reading.files import archive, types

SAMPLES = Path(__file__).parent / "samples"


def sample(name):
    return (SAMPLES / name).read_bytes()


def changed(name, part, change):
    """The sample with one part changed, added or, for `None`, taken out."""
    data = BytesIO()
    source = SAMPLES / name if isinstance(name, str) else name
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(data, "w", 8) as new:
        parts = {entry: old.read(entry) for entry in old.namelist()}
        parts[part] = change(parts.get(part))
        for entry, content in parts.items():
            if content is not None:
                new.writestr(entry, content)
    return data.getvalue()


@pytest.mark.parametrize("name", ["report.docx", "report.odt", "report.rtf"])
def test_a_text_document_reads_as_it_looks(name):
    text = to_markdown(sample(name))
    assert r"We grew 10^6 cells in H₂O snake_case 4*5 [Page 3] \<b>x\</b>~~ old~~" in text
    assert "| Flow | Flow |  |\n| --- | --- | --- |\n| North | a\\|b |  |\n| North |  | 9 |" in text
    assert not PAGE_MARK.search(text)


def test_comments_title_and_author_are_kept():
    document = convert(sample("report.docx"), "", "")
    assert (document.title, document.author) == ("Pump report", "Ada")
    assert document.markdown.endswith("## Comments\n\n- Bo: A comment")
    assert "(Comment: A comment) We grew" in to_markdown(sample("report.odt"))
    assert "- A6: cell note" in to_markdown(sample("book.xlsx"))


@pytest.mark.parametrize("name", ["notes.docx", "notes.odt", "notes.rtf", "notes.epub"])
def test_footnotes_headings_and_links(name):
    document = convert(sample(name), "", "")
    mark, note = ("^1", "1. A note.") if name.endswith("epub") else ("[^1]", "[^1]: A note.")
    assert f"# One\n\nWe grew 10^6 cells in H₂O.{mark} " in document.markdown
    assert note in document.markdown
    assert document.links == ("https://a.example/x",)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (rb"2\super n+1\nosupersub  ways", "2^(n+1) ways"),
        (rb"10{\up6 \u8722?3} m", "10^−3 m"),
        (rb"10{\super\dn0 1}{\super\b 2} m", "10^12 m"),
        (rb"x{\sub \'e9}y", "x_(é)y"),
    ],
)
def test_the_ways_that_rtf_raises_text(source, text):
    assert to_markdown(rb"{\rtf1\ansi " + source + b"}") == text


SYMBOL = rb"{\fonttbl{\f0\froman Segoe UI Symbol;}{\f1\ftech\fcharset2 Symbol;}}"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (rb"Give {\deleted\revauthdel1 5}{\revised 6} g", "Give 6 g"),
        (SYMBOL + rb"{\f1 \'b3} 5 {\f1 m}g {\f0 m}", "≥ 5 μg m"),
        (SYMBOL + rb"5 {\f1\u-3987\'6d}g", "5 μg"),
        (rb'5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f3\fs24}}g', "5 μg"),
        (rb"It is{\v\super{\*\annotation {Is\par it?}}} safe", "It is safe\n\n(Comment: Is it?)"),
        (rb"{\header Draft}{\footerf \par}Text", "Text\n\n(Page header or footer: Draft)"),
    ],
)
def test_rtf_reads_as_it_is_shown(source, text):
    assert to_markdown(rb"{\rtf1\ansi " + source + b"}") == text


@pytest.mark.parametrize(
    ("run", "text"),
    [
        ("<w:noBreakHyphen/>", "10-20"),
        ('<w:sym w:font="Symbol" w:char="F0B1"/>', "10±20"),
        ('<w:sym w:font="Webdings" w:char="F061"/>', "10\ufffd20"),
        ('<w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>m</w:t>', "10μ20"),
        ('<w:rPr><w:position w:val="8"/></w:rPr><w:t>6</w:t>', "10^(6)20"),
    ],
)
def test_what_word_puts_between_two_numbers(run, text):
    line = f"<w:body><w:p><w:r><w:t>10</w:t></w:r><w:r>{run}</w:r><w:r><w:t>20</w:t></w:r></w:p>"
    data = changed(
        "notes.docx", "word/document.xml", lambda xml: xml.replace(b"<w:body>", line.encode())
    )
    assert to_markdown(data).startswith(text)


@pytest.mark.parametrize("name", ["draft.docx", "draft.odt", "draft.rtf"])
def test_symbols_changes_and_page_headers(name):
    text = to_markdown(sample(name))
    assert "Tracked 6\n\nSymbol 5 μg and 7 μg" in text
    assert text.count("(Page header or footer: DRAFT, figures in thousands)") == 1
    assert "Check this figure" in text
    assert "| 1 2 | inner |" in text  # a table in a cell


def test_a_number_that_is_only_red_keeps_its_minus():
    assert "| neg | -5 |" in to_markdown(sample("formats.xlsx"))


def test_a_linked_footnote_mark_in_a_book_does_not_fuse():
    line = b'<p>In 1990<a href="#n">3</a></p></body>'
    data = changed("notes.epub", "EPUB/text/ch001.xhtml", lambda xml: xml.replace(b"</body>", line))
    assert "In 1990^3" in to_markdown(data)


def test_text_raised_by_a_style_is_marked():
    style = b'<w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>'
    styled = changed(
        "report.docx",
        "word/styles.xml",
        lambda xml: xml.replace(b"</w:styles>", style + b"</w:styles>"),
    )
    direct, by_name = b'<w:vertAlign w:val="superscript"/>', b'<w:rStyle w:val="Up"/>'
    data = changed(BytesIO(styled), "word/document.xml", lambda xml: xml.replace(direct, by_name))
    assert "10^6 cells" in to_markdown(data)


@pytest.mark.parametrize("name", ["book.xlsx", "book.ods"])
def test_cells_read_as_they_are_shown_and_hidden_ones_are_kept(name):
    text = to_markdown(sample(name))
    assert "| 25.6% | ($1,234.50) | 12345678901234 | 3 | 0.3 | TRUE | 10^6 cells | 36:00" in text
    assert "\n| hiddenrow |" in text
    assert "| last | 00501 |" in text
    assert "hidcol" in text
    assert "## Secret (hidden)\n\n| hid |" in text


def test_dates_formulas_and_the_old_format():
    assert "\n| 2024-03-01 |" in to_markdown(sample("book.xlsx"))
    assert "| 1 | 2 | =A2+B2 (not calculated) |" in to_markdown(sample("uncalculated.xlsx"))
    assert to_markdown(sample("book.xls")).startswith("(In this old format, raised text")


@pytest.mark.parametrize(
    ("name", "chart"), [("talk.pptx", "| W | 21.4 |"), ("talk.odp", "(A chart is left out here.)")]
)
def test_slides_are_pages_with_their_notes(name, chart):
    _, *pages = PAGE_MARK.split(to_markdown(sample(name)))
    assert pages[::2] == ["1", "2", "3"]
    assert pages[1].strip() == "## Title 0\n\n- 10^6\n\n> Speaker notes: Say this"
    assert chart in pages[3]
    assert pages[5].strip().startswith("(hidden)\n\n## Title 2")


@pytest.mark.parametrize("damage", [lambda xml: xml[:-200], lambda xml: None, lambda xml: b""])
@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("talk.pptx", "ppt/slides/slide1.xml"),
        ("book.xlsx", "xl/worksheets/sheet1.xml"),
        ("book.xlsx", "xl/sharedStrings.xml"),
        ("notes.docx", "word/footnotes.xml"),
        ("notes.epub", "EPUB/text/ch001.xhtml"),
    ],
)
def test_a_damaged_part_is_named(name, part, damage):
    text = to_markdown(changed(name, part, damage))
    assert text.startswith(f"(Text may be missing, as parts of this file are damaged: {part}.)")
    if name == "talk.pptx":
        assert "[Page 3]\n\n(hidden)\n\n## Title 2" in text


def test_what_cannot_be_read_is_named(monkeypatch):
    monkeypatch.setattr(archive, "UNPACKED_BYTES", 2 * 1024**2)
    monkeypatch.setattr(archive, "TAGS", 100_000)
    locked = b'<e><CipherReference URI="EPUB/text/ch001.xhtml"/></e>'
    other = BytesIO()
    with zipfile.ZipFile(other, "w") as packed:
        packed.writestr("a.txt", "Words")
    for data, cause in (
        (sample("locked.xlsx"), "encrypted_file"),
        (changed("notes.epub", "META-INF/encryption.xml", lambda _: locked), "encrypted_file"),
        (sample("report.docx")[:5000], "broken_file"),
        (sample("report.docx")[:200], "broken_file"),
        (sample("book.xls")[:900], "broken_file"),
        (changed("report.docx", "word/document.xml", lambda xml: xml[:-200]), "broken_file"),
        (changed("report.docx", "word/media/a", lambda _: bytes(3 * 1024**2)), "too_large"),
        (changed("book.xlsx", "a.xml", lambda _: b"<a/>" * 200_000), "too_large"),
        (other.getvalue(), "binary"),
    ):
        with pytest.raises(Unreadable) as failure:
            to_markdown(data)
        assert failure.value.error_type == cause
    assert to_markdown(sample("notes.rtf")[:-40]).startswith("(This file is cut short")


def test_random_damage_gives_text_or_a_named_failure():
    chance = random.Random(1)
    for path in sorted(SAMPLES.iterdir()):
        for _ in range(4):
            data = bytearray(path.read_bytes())
            for _ in range(5):
                data[chance.randrange(8, len(data))] = chance.randrange(256)
            try:
                assert to_markdown(data)
            except Unreadable as failure:
                assert failure.error_type in ("broken_file", "encrypted_file", "too_large", "empty")


def test_the_bytes_tell_the_type():
    expected = {
        "report.docx": types.DOCX,
        "book.xlsx": types.XLSX,
        "talk.pptx": types.PPTX,
        "report.odt": "application/vnd.oasis.opendocument.text",
        "notes.epub": types.EPUB,
        "notes.rtf": types.RTF,
    }
    assert {name: file_type(sample(name), "", "text/html") for name in expected} == expected
    assert all(file_type(sample(name)[:100]) for name in expected)
    assert file_type(b"<!doctype html><p>a,b", "https://a.example/blob/x.csv", "text/csv") is None
