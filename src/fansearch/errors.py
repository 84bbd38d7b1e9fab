"""The exceptions that callers see. A provider's failure is an outcome, not one of these."""

from collections.abc import Mapping


class SettingsError(ValueError):
    """A setting is wrong. The message names the variable and never shows a secret."""


class SearchUnavailable(RuntimeError):
    """No provider that could answer did, so an absence of rows proves nothing."""

    def __init__(self, failures: Mapping[str, str]) -> None:
        super().__init__(dict(failures))
        self.failures = dict(failures)

    def __str__(self) -> str:
        reasons = "; ".join(f"{name}: {reason}" for name, reason in self.failures.items())
        return f"Search is unavailable, which does not mean that nothing exists. {reasons}"
