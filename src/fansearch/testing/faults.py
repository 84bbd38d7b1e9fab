"""The faults that can be ordered, and those among them that look the same from any provider."""

import asyncio
from typing import Literal, get_args

from fansearch.testing.connection import Connection, head_of
from fansearch.testing.messages import Reply

Fault = Literal[
    "hang",
    "reset",
    "drip",
    "garbage",
    "html",
    "cut_off",
    "huge",
    "server_error",
    "rate_limit",
    "bad_key",
    "quota",
    "empty",
    "off_topic",
    "echo_key",
]
FAULTS: tuple[Fault, ...] = get_args(Fault)

_DRIP_SECONDS = 0.05
_HUGE_BYTES = 128 * 2**20
_PADDING = b" " * 2**16
_GARBAGE = bytes(number * 167 % 256 for number in range(1, 2000))
_PORTAL = Reply.html("Sign in to this network", "<form><input name='room'></form>")


def checked(fault: object) -> None:
    """Raises a `ValueError` that lists the faults, for a name that is none of them."""
    if fault is not None and fault not in FAULTS:
        raise ValueError(f"{fault!r} is not a fault. Choose from: {', '.join(FAULTS)}.")


async def inflict(fault: Fault | None, reply: Reply, connection: Connection) -> Reply | None:
    """The reply still to be sent, or None where the fault has used up the connection."""
    body = reply.body
    match fault:
        case "hang":
            await asyncio.Event().wait()
        case "reset":
            connection.reset()
        case "drip":
            await connection.write(head_of(reply, len(body)))
            for position in range(len(body)):
                await asyncio.sleep(_DRIP_SECONDS)
                await connection.write(body[position : position + 1])
        case "cut_off":
            await connection.write(head_of(reply, len(body)) + body[: len(body) // 2])
            connection.transport.close()
        case "huge":  # valid, and of no stated length: only counting the bytes can refuse it
            await connection.write(head_of(reply, None) + body)
            for _ in range(_HUGE_BYTES // len(_PADDING)):
                await connection.write(_PADDING)
            connection.transport.close()
        case "garbage":
            return Reply(200, _GARBAGE, reply.headers)
        case "html":
            return _PORTAL
        case _:
            return reply
    return None
