"""The running Python's own documentation, under its true addresses at docs.python.org."""

import inspect
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from fansearch.testing.demo.section import Section

_SITE = "https://docs.python.org/{}.{}".format(*sys.version_info)

# Quick to import, free of side effects, and each documented on the page of its own name.
_MODULES = """
    abc argparse array ast base64 binascii bisect calendar cmath codecs collections
    collections.abc colorsys concurrent.futures configparser contextlib contextvars copy csv
    dataclasses datetime decimal difflib enum filecmp fnmatch fractions functools gc getopt glob
    graphlib gzip hashlib heapq hmac html html.parser http.client inspect io ipaddress itertools
    json logging math mimetypes operator os os.path pathlib pickle pprint queue random re sched
    secrets select selectors shlex shutil signal socket sqlite3 ssl statistics string struct
    subprocess sys tempfile textwrap threading time timeit tomllib traceback types typing
    unicodedata urllib.parse uuid warnings weakref xml.etree.ElementTree zipfile zlib
"""
# Page: the module, and those of its members that the page describes.
_MEMBERS = {
    "library/asyncio-task": (
        "asyncio",
        "Task TaskGroup as_completed create_task gather shield sleep timeout to_thread wait "
        "wait_for",
    ),
    "library/asyncio-runner": ("asyncio", "run Runner"),
    "library/asyncio-sync": ("asyncio", "Lock Event Condition Semaphore BoundedSemaphore Barrier"),
    "library/asyncio-queue": ("asyncio", "Queue PriorityQueue LifoQueue"),
    "library/asyncio-stream": ("asyncio", "open_connection start_server StreamWriter"),
    "library/functions": (
        "builtins",
        "abs all any classmethod enumerate eval filter format getattr hash input isinstance iter "
        "len map max min next open print property reversed round sorted staticmethod sum super zip",
    ),
}
# Page: the labels of its sections among the topics of `help()`.
_TOPICS = {
    "reference/simple_stmts": "assert assignment augassign break continue del global import "
    "nonlocal pass raise return yield",
    "reference/compound_stmts": "async class for function if try while with",
    "reference/expressions": "booleans calls comparisons conditional dict lambda lists "
    "operator-summary power shifting slicings subscriptions",
    "reference/datamodel": "attribute-access context-managers customization numeric-types objects",
    "reference/executionmodel": "exceptions naming",
    "reference/lexical_analysis": "floating identifiers integers strings",
    "library/stdtypes": "string-methods truth typesmapping typesseq typesseq-mutable",
    "library/string": "formatstrings",
    "library/pdb": "debugger",
}


def page_title(url: str) -> str:
    """For a page whose text has no title of its own."""
    name = url.rpartition("/")[2].removesuffix(".html")
    return f"Python documentation: {re.sub('[_-]', ' ', name)}"


def sections() -> Iterator[Section]:
    """Every entry, in the order of its page."""
    for name in _MODULES.split():
        yield from _documented(f"library/{name.lower()}", name)
    for page, (name, members) in _MEMBERS.items():
        yield from _documented(page, name, members.split())
    topics: dict[str, str] = import_module("pydoc_data.topics").topics
    for page, labels in _TOPICS.items():
        for label in filter(topics.get, labels.split()):
            title, _, text = re.sub(r"(?m)^[*=~+|-]{3,}\n", "", topics[label]).partition("\n")
            yield Section(f"{_SITE}/{page}.html", label, title, text.strip())


def _documented(page: str, name: str, members: list[str] | None = None) -> Iterator[Section]:
    try:
        module = import_module(name)
    except ImportError:  # a Python built without it
        return
    url = f"{_SITE}/{page}.html"
    if members is None:
        members = getattr(module, "__all__", None) or _own_names(module)
        if module.__doc__:
            yield Section(url, "", f"The {name} module", inspect.cleandoc(module.__doc__))
    for member in members:
        value = vars(module).get(member)
        if callable(value) and isinstance(value.__doc__, str) and len(value.__doc__) > 20:
            title = f"{name}.{member}".removeprefix("builtins.")
            yield Section(url, title, title, inspect.cleandoc(value.__doc__))


def _own_names(module: ModuleType) -> list[str]:
    """Public names, less those that the module only imported from another."""
    return [
        name
        for name, value in vars(module).items()
        if name[0] != "_"
        and str(getattr(value, "__module__", "")).lstrip("_").startswith(module.__name__)
    ]
