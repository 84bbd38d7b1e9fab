"""Saying what to install where a feature needs an extra."""

from importlib.util import find_spec

from fansearch.errors import SettingsError


def require(extra: str, *modules: str, needed_by: str) -> None:
    """Raises a `SettingsError` that names the extra, unless all its modules are installed."""
    if not all(map(find_spec, modules)):
        raise SettingsError(
            f"{needed_by} needs the {extra} extra: install fansearch with it,"
            f" as in pip install '.[{extra}]' in its checkout."
        )
