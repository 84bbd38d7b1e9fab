"""Whether the program at a default address is the provider we expect there."""

from dataclasses import dataclass

RECHECK_SECONDS = 55


@dataclass(slots=True)
class Presence:
    present: bool = False
    ever_seen: bool = False
    checked_at: float = 0.0

    def is_stale(self, now: float) -> bool:
        stopped = self.ever_seen and not self.present  # it is probably restarting
        return stopped or not 0 <= now - self.checked_at < RECHECK_SECONDS

    def note(self, present: bool, now: float) -> None:
        self.present, self.ever_seen, self.checked_at = present, self.ever_seen or present, now
