"""Reading a reply's body under a size limit that holds after decompression."""

import zlib
from collections.abc import AsyncIterable

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


class TooLarge(Exception):
    def __init__(self, limit: int) -> None:
        super().__init__(f"The reply is larger than the limit of {limit:,} bytes.")


class BadEncoding(Exception):
    """The body is not compressed the way its header says."""


async def read_body(chunks: AsyncIterable[bytes], content_encoding: str, limit: int) -> bytes:
    """HTTP clients inflate a whole chunk before it can be measured; this stops at the limit."""
    encoding = content_encoding.strip().lower()
    if encoding in ("br", "zstd"):
        raise BadEncoding(f"The reply is compressed with {encoding}, which was not asked for.")
    inflater = None
    if encoding in ("gzip", "x-gzip", "deflate"):
        inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    parts: list[bytes] = []
    received = size = 0
    async for chunk in chunks:
        received += len(chunk)
        try:
            parts.append(inflater.decompress(chunk, limit - size + 1) if inflater else chunk)
        except zlib.error:
            raise BadEncoding("The reply's compression is broken.") from None
        size += len(parts[-1])
        if max(size, received) > limit:
            raise TooLarge(limit)
    if inflater and received and not inflater.eof:
        raise BadEncoding("The compressed reply was cut off.")
    return b"".join(parts)
