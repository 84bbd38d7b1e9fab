"""A time to stay away: `Retry-After`, a cool-down, or a refused or exhausted key."""

from dataclasses import dataclass

KEY_PAUSE_SECONDS = 600
LONGEST_REST_SECONDS = 86_400


@dataclass(slots=True)
class Rest:
    until: float = 0.0
    reason: str = ""
    detail: str = ""

    @property
    def is_key_pause(self) -> bool:
        return self.reason in ("bad_key", "quota")

    def extend(self, now: float, seconds: float, reason: str, detail: str) -> None:
        until = now + min(seconds, LONGEST_REST_SECONDS)
        if until > self.until:
            self.until, self.reason, self.detail = until, reason, detail

    def end_key_pause(self) -> None:
        if self.is_key_pause:
            self.until, self.reason, self.detail = 0.0, "", ""
