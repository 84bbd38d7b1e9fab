"""Builds requests. Every value is encoded, so no query can change another parameter."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote_plus

from fansearch import json_codec
from fansearch.http.messages import Request

Fields = Mapping[str, Any]
"""Parameters by name. Those that are None are left out."""

_SIMPLE = re.compile(r'[\w ,.:()"-]*', re.ASCII)
_ESCAPES = ((" ", "+"), ("(", "%28"), (")", "%29"), ('"', "%22"))


def get(url: str, fields: Fields, headers: Mapping[str, str]) -> Request:
    """A GET with the fields in its URL."""
    return Request("GET", f"{url}?{_form(fields)}", headers)


def post_json(url: str, fields: Fields, headers: Mapping[str, str]) -> Request:
    """A POST of the fields that are not None, as JSON."""
    body = json_codec.dumps({name: value for name, value in fields.items() if value is not None})
    return Request("POST", url, {**headers, "Content-Type": "application/json"}, body)


def post_form(url: str, fields: Fields, headers: Mapping[str, str]) -> Request:
    """A POST of the fields as a form."""
    form_headers = {**headers, "Content-Type": "application/x-www-form-urlencoded"}
    return Request("POST", url, form_headers, _form(fields).encode())


def _form(fields: Fields) -> str:
    pairs = [
        f"{name}={_encoded(str(value))}" for name, value in fields.items() if value is not None
    ]
    return "&".join(pairs)


def _encoded(text: str) -> str:
    """As `quote_plus()`, which is slow on a long query. So is httpx, for each escape."""
    if not _SIMPLE.fullmatch(text):
        return quote_plus(text, ",:")
    for sign, escape in _ESCAPES:
        text = text.replace(sign, escape)
    return text
