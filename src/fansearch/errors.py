"""The exceptions that callers see. A provider's failure is an outcome, not one of these."""

from collections.abc import Mapping

from fansearch.untrusted import one_line, quoted

NOT_SEARCHED = (
    "No provider is left to ask, so this says nothing of what exists."
    " Repeating it will not help: change the providers, vertical, filters or deadline."
)
_OUTAGE = "Search is unavailable, which does not mean that nothing exists."


class SettingsError(ValueError):
    """A setting is wrong. The message names the variable and never shows a secret."""


class SearchUnavailable(RuntimeError):
    """No provider that could answer did, so an absence of rows proves nothing.

    `failures` is that of the `Results`. The message quotes it between untrusted tags.
    """

    def __init__(self, failures: Mapping[str, str]) -> None:
        super().__init__(dict(failures))
        self.failures = dict(failures)

    @property
    def searched(self) -> bool:
        """As `Results.searched`: false where no provider was left to ask, which is no outage."""
        return any(
            not why.startswith("skipped") or why.startswith("skipped (uncounted)")
            for why in self.failures.values()
        )

    def __str__(self) -> str:
        reasons = "\n".join(one_line(f"{name}: {why}") for name, why in self.failures.items())
        return f"{_OUTAGE if self.searched else NOT_SEARCHED}\n{quoted(reasons)}".rstrip()
