"""Loopback stand-ins for every provider, with delays and faults to order."""

from fansearch.testing.faults import FAULTS, Fault
from fansearch.testing.messages import Received, Reply
from fansearch.testing.stand_in import StandIn
from fansearch.testing.stand_ins import StandIns

__all__ = ["FAULTS", "Fault", "Received", "Reply", "StandIn", "StandIns", "reset"]


def reset() -> None:
    """Forgets what this process shares between searches: breakers, pacing, cache and spend."""
    from fansearch.engine import runtime

    runtime.reset()
