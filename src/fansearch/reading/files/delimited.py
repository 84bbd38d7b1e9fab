"""CSV and its kin as a table, with each value as it was written."""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import islice

from fansearch.reading import markup
from fansearch.reading.document import Document
from fansearch.reading.files.archive import broken

_DELIMITERS = "\t;|,"  # where two fit equally, a comma is more likely to be part of a value
_NAMED_DELIMITER = re.compile(r'"?sep=(.)"?\r?\n')  # a first line that Excel obeys


def read_csv(text: str) -> Document:
    """The file as one table."""
    markup.refuse_over_limit(len(text))
    named = _NAMED_DELIMITER.match(text)
    text = text[named.end() :] if named else text
    try:
        delimiter = named[1] if named else max(_DELIMITERS, key=lambda mark: _fit(text, mark))
        reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        rows = [[markup.plain(cell).strip() for cell in row] for row in reader if any(row)]
    except (csv.Error, ValueError):
        raise broken() from None
    width = max(map(len, rows), default=0)
    markup.refuse_over_limit(3 * width * len(rows))
    return Document(markup.titled_table([row + [""] * (width - len(row)) for row in rows]))


def _fit(text: str, delimiter: str) -> int:
    """How many of the first rows this cuts into the same number of fields."""
    rows = islice(csv.reader(StringIO(text[:65_536], newline=""), delimiter=delimiter), 50)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
