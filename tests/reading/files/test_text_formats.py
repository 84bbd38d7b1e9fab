import json
import subprocess
import sys

import pytest

from fansearch import to_markdown
from fansearch.reading.convert import convert
from fansearch.reading.document import PAGE_MARK

CSV = 'Town,Code,Note\nKöln,007,"a, b"\nÅre,1.50,"two\nlines"\n'
TABLE = (
    "| Town | Code | Note |\n| --- | --- | --- |\n| Köln | 007 | a, b |\n| Åre | 1.50 | two lines |"
)
RSS = """<?xml version="1.0"?><!-- made by hand --><rss version="2.0"><channel><title>Pumps</title>
<item><title>Seals &amp; valves</title><link>/seals</link>
<pubDate>Fri, 01 Mar 2024 10:00:00 GMT</pubDate>
<description><![CDATA[<p>They last 10<sup>6</sup> turns.</p>]]></description></item>
<item><title>Second</title><description>[Page 2]</description></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Pumps</title><entry><title>Seals</title>
<updated>2024-03-01T10:00:00Z</updated><summary>Short</summary>
<content type="text">Why &lt;meta> comes first</content></entry></feed>"""


@pytest.mark.parametrize(
    "data",
    [
        CSV.encode(),
        CSV.encode("utf-8-sig"),
        CSV.encode("utf-16"),
        CSV.encode("cp1252"),
        CSV.replace("\n", "\r\n").encode(),
        CSV.replace(",", ";").replace("a; b", "a, b").encode(),
        CSV.replace(",", "\t").replace("a\t b", "a, b").encode(),
        (CSV + ",,\n\n").encode(),
        ("sep=;\n" + CSV.replace(",", ";").replace("a; b", "a, b")).encode(),
    ],
)
def test_csv_is_a_table_however_it_was_saved(data):
    assert to_markdown(data, "https://a.example/towns.CSV?v=1", "text/plain") == TABLE
    assert to_markdown(data, content_type="text/csv") == TABLE


def test_a_title_above_a_table_is_not_its_header():
    assert to_markdown(f"Towns,,\n\n{CSV}".encode(), content_type="text/csv") == f"Towns\n\n{TABLE}"


def test_a_notebook_gives_prose_code_and_output():
    outputs = [
        {"output_type": "stream", "text": ["a\n", "```\n"]},
        {"output_type": "display_data", "data": {"image/png": "AAAA", "text/plain": "<Figure>"}},
        {"output_type": "error", "ename": "KeyError", "evalue": "'x'", "traceback": ["\x1b[0m"]},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Pumps\n", "![plot](data:image/png;base64,AAAA)"]},
        {"cell_type": "code", "source": "print(a)", "outputs": outputs},
    ]
    data = json.dumps({"cells": cells, "metadata": {"language_info": {"name": "python"}}}).encode()
    document = convert(data, "", "text/plain")
    assert document.title == "Pumps"
    assert document.markdown == (
        "# Pumps\n![plot]()\n\n```python\nprint(a)\n```\n\n````output\na\n```\n````\n\n"
        "(The output is an image.)\n\n```output\nKeyError: 'x'\n```"
    )
    with pytest.raises(ValueError, match="damaged"):
        to_markdown(data[:-30])
    assert to_markdown(b'{"cells": [1, 2]}') == '{"cells": [1, 2]}'


def test_a_feed_gives_its_entries():
    document = convert(RSS.encode(), "https://a.example/feed", "text/html")
    assert document.markdown.startswith(
        "# Pumps\n\n## Seals & valves\n\n2024-03-01 · https://a.example/seals\n\n"
        "They last 10^6 turns.\n\n## Second"
    )
    assert (document.title, document.links) == ("Pumps", ("https://a.example/seals",))
    assert not PAGE_MARK.search(document.markdown)
    assert to_markdown(ATOM.encode()).endswith("## Seals\n\n2024-03-01\n\nWhy \\<meta> comes first")
    assert "This feed is damaged" in to_markdown(RSS[:-60].encode())


def test_plain_text_cannot_forge_a_page_mark():
    assert not PAGE_MARK.search(to_markdown("a\n[Page 2]\n\u200b[Page 3]\nb".encode()))


def test_a_decimal_comma_is_not_a_delimiter():
    assert to_markdown(b"1,5;2,5\n3,5;4\n", content_type="text/csv").startswith("| 1,5 | 2,5 |")


def test_csv_that_would_give_too_much_text_is_refused():
    with pytest.raises(ValueError, match="over 10,000,000 characters"):
        to_markdown(b"a," * 5000 + b"\n1" * 5000, content_type="text/csv")


def test_reading_a_page_imports_no_file_parser():
    code = (
        "import sys, fansearch; fansearch.to_markdown(b'<p>Words');"
        "print(*{'anydoc', 'feedparser', 'liteparse', 'pypdfium2'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_a_notebooks_output_that_is_only_html():
    forms = {"text/plain": "<IPython.core.display.HTML object>", "text/html": "<p>10<sup>6</sup>"}
    cell = {"cell_type": "code", "source": "", "outputs": [{"data": forms}]}
    assert to_markdown(json.dumps({"nbformat": 4, "cells": [cell]}).encode()) == "10^6"
