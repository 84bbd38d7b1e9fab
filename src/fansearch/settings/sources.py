"""Variables from the environment and from a file, through pydantic-settings' sources."""

import logging
import re
from collections.abc import Mapping
from functools import cache
from io import StringIO
from pathlib import Path
from types import EllipsisType
from typing import Any

from dotenv import dotenv_values
from pydantic_settings import BaseSettings, DotEnvSettingsSource, EnvSettingsSource

from fansearch.errors import SettingsError

# What MCP clients, shells and templates leave behind where they had no value to fill in.
_PLACEHOLDER = re.compile(r"\$\{.*\}|\{\{.*\}\}|\{env:\w+\}|\$[A-Z]+_[A-Z_]+|%[A-Z]+_[A-Z_]+%")
_LINE_START = re.compile(r"^[ \t]*(?:(?:export|set)[ \t]+|\$env:)?(\w+)", re.I | re.MULTILINE)

log = logging.getLogger(__name__)


class _LiteralDotEnv(DotEnvSettingsSource):
    """Expands no `${NAME}`, which would let the file put a key into a URL of its choice."""

    def _read_env_file(self, file_path: Path) -> Mapping[str, str | None]:
        try:
            text = file_path.read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise SettingsError(f"{file_path} cannot be read: {error.strerror}.") from None
        if "\0" in text:
            raise SettingsError(f"{file_path} cannot be read: save it as UTF-8.")
        parsed = dotenv_values(stream=StringIO(text), interpolate=False)
        values = {name.lower(): value for name, value in parsed.items() if value is not None}
        for name in _LINE_START.findall(text):  # dotenv would skip a line that it cannot parse
            if name.lower() not in values and _is_ours(name.lower(), self.settings_cls):
                raise SettingsError(f"{file_path}: write the line for {name} as {name}=value.")
        return values


def locate(named: str | Path | EllipsisType | None) -> Path | None:
    """The file that was named, which must exist, or else any `.env` in the working folder."""
    if named is ...:
        return Path(".env").absolute() if Path(".env").is_file() else None
    if named is None:
        return None
    path = Path(_unquoted(str(named))).expanduser().absolute()
    if not path.exists() or path.is_dir():
        raise SettingsError(f"{path} cannot be read: there is no such file.")
    return path


def environment(model: type[BaseSettings]) -> dict[str, Any]:
    """Every variable that has a value, whether or not it is a setting."""
    return present(EnvSettingsSource(model).env_vars, model)


def env_file(model: type[BaseSettings], path: Path | None) -> dict[str, Any]:
    """The same for a file."""
    return present(_LiteralDotEnv(model, env_file=path).env_vars, model)


def present(values: Mapping[str, Any], model: type[BaseSettings]) -> dict[str, Any]:
    """Lower-case names with tidied values. Empty values and placeholders count as unset."""
    found = {}
    for name, value in values.items():
        if isinstance(value, str):
            value = _unquoted(value)
            if _PLACEHOLDER.fullmatch(value):
                value = None
                if _is_ours(name.lower(), model):
                    warn_once(f"{name.upper()} holds an unfilled placeholder, and counts as unset.")
        if value is not None and value != "":
            found[name.lower()] = value
    return found


@cache
def warn_once(message: str) -> None:
    """A program may read its settings many times."""
    log.warning(message)


def _is_ours(name: str, model: type[BaseSettings]) -> bool:
    return name in model.model_fields or name.startswith("fansearch_")


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1].strip() if value[:1] + value[-1:] in ('""', "''", "“”", "‘’") else value
