"""Reading a reply's body under a size limit that holds after decompression."""

import zlib
from collections.abc import AsyncIterable, Iterable, Iterator

_COMPRESSED = ("gzip", "x-gzip", "deflate")
_NOT_ASKED_FOR = ("br", "zstd", "compress")
_MOST_CODINGS = 3
_INPUT_BYTES = 8192  # at a time, since zlib copies the rest of its input at each member's end
_OUTPUT_BYTES = 256 * 1024


class TooLarge(Exception):
    """The body, or what it inflates to, is over the limit."""

    def __init__(self, limit: int) -> None:
        super().__init__(f"The reply is larger than the limit of {limit:,} bytes.")
        self.limit = limit


class BadEncoding(Exception):
    """The body is not compressed the way its header says."""


async def read_body(chunks: AsyncIterable[bytes], content_encoding: str, limit: int) -> bytes:
    """The whole body, decompressed. Raises `TooLarge` or `BadEncoding`."""
    decoder = Decoder(content_encoding, limit)
    parts: list[bytes] = []
    async for chunk in chunks:
        parts += decoder.feed(chunk)
    decoder.finish()
    return b"".join(parts)


class Decoder:
    """Decompresses in small pieces, where HTTP clients would inflate a whole chunk at once."""

    def __init__(self, content_encoding: str, limit: int) -> None:
        codings = content_encoding.lower().replace(",", " ").split()
        for coding in codings:
            if coding in _NOT_ASKED_FOR:
                raise BadEncoding(f"The reply is compressed with {coding}, unasked.")
        if len(codings) > _MOST_CODINGS:
            raise BadEncoding("The reply is compressed too many times over.")
        self._inflaters = [_Inflater(limit) for coding in codings if coding in _COMPRESSED]
        self._limit = limit
        self._received = 0

    def feed(self, chunk: bytes) -> Iterable[bytes]:
        """The next pieces of the body."""
        self._received += len(chunk)
        if self._received > self._limit:
            raise TooLarge(self._limit)
        pieces: Iterable[bytes] = (chunk,)
        for inflater in self._inflaters:
            pieces = inflater.inflate(pieces)
        return pieces

    def finish(self) -> None:
        """Raises `BadEncoding` if the body stopped before its compression ended."""
        if any(inflater.unfinished for inflater in self._inflaters):
            raise BadEncoding("The compressed reply was cut off.")


class _Inflater:
    """Undoes gzip, zlib or raw deflate, whichever it is, in any number of members."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._size = 0
        self._member: zlib._Decompress | None = None
        self._pending = b""
        self._first = True

    @property
    def unfinished(self) -> bool:
        return bool(self._member or self._pending)

    def inflate(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        for piece in pieces:
            for at in range(0, len(piece), _INPUT_BYTES):
                self._pending += piece[at : at + _INPUT_BYTES]
                yield from self._drain()

    def _drain(self) -> Iterator[bytes]:
        while member := self._member or self._next_member():
            try:
                output = member.decompress(self._pending, _OUTPUT_BYTES)
            except zlib.error:
                raise BadEncoding("The reply's compression is broken.") from None
            self._size += len(output)
            if self._size > self._limit:
                raise TooLarge(self._limit)
            self._member = None if member.eof else member
            self._pending = member.unused_data if member.eof else member.unconsumed_tail
            if output:
                yield output
            elif not member.eof:
                return

    def _next_member(self) -> "zlib._Decompress | None":
        if not self._first:
            self._pending = self._pending.lstrip(b"\0\r\n ")  # padding
        if len(start := self._pending[:2]) < 2:
            return None
        has_header = start == b"\x1f\x8b" or (
            start[0] & 15 == 8 and int.from_bytes(start) % 31 == 0
        )
        raw, self._first = self._first and not has_header, False
        return zlib.decompressobj(-zlib.MAX_WBITS if raw else zlib.MAX_WBITS | 32)
