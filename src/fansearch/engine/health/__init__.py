"""What the store knows of each provider. Pure state: the time is always an argument."""

from dataclasses import dataclass, field

from fansearch.engine.health.breaker import Breaker
from fansearch.engine.health.latency import Latency
from fansearch.engine.health.pace import Pace
from fansearch.engine.health.presence import Presence
from fansearch.engine.health.rest import Rest


@dataclass(slots=True)
class Health:
    """One record per provider, base URL and credential."""

    breaker: Breaker = field(default_factory=Breaker)
    rest: Rest = field(default_factory=Rest)
    pace: Pace = field(default_factory=Pace)
    latency: Latency = field(default_factory=Latency)
    presence: Presence = field(default_factory=Presence)
