"""Keeping keys and passwords out of whatever a provider or a library says."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote, unquote

MASK = "[redacted]"
_UNMISTAKABLE = 8  # a shorter secret may well be an ordinary word, or part of one


def passwords_in(url: str) -> list[str]:
    """The password in a URL, or its user name where that stands alone as a token."""
    return [unquote(found) for found in re.findall(r"//(?:[^/:]*:)?([^/]+)@", url)]


class Redactor:
    """Knows some secrets, in each spelling that they may be echoed in."""

    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets = frozenset(filter(None, secrets))
        spellings = {
            spelling
            for secret in self._secrets
            for spelling in (secret, quote(secret, safe=""), secret.replace("/", r"\/"))
        }
        self._spellings = sorted(spellings, key=len, reverse=True)
        self._long = [text.encode() for text in self._spellings if len(text) >= _UNMISTAKABLE]

    def including(self, secrets: Sequence[str]) -> "Redactor":
        """One that also knows these secrets."""
        return Redactor([*self._secrets, *secrets]) if secrets else self

    def body(self, body: bytes) -> bytes:
        """Before parsing, so that no row, cache entry or shortened message can hold a secret."""
        for secret in self._long:
            if secret in body:
                body = body.replace(secret, MASK.encode())
        return body

    def text(self, text: str) -> str:
        """The text, with every secret masked."""
        for secret in self._spellings:
            pattern = re.escape(secret)
            if len(secret) < _UNMISTAKABLE:  # only as a word; an escape such as %3D may lead it
                pattern = rf"(?:(?<![^\W_])|(?<=%[0-9A-Fa-f]{{2}})){pattern}(?![^\W_])"
            text = re.sub(pattern, MASK, text)
        return text
