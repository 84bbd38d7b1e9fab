"""What the processes that handle strangers' files may know of our environment: no keys."""

import os
import re

_NEEDED = re.compile(
    r"PATH|HOME|LANG|LC_\w+|TZ|TMPDIR|TE?MP|(DY)?LD_LIBRARY_PATH|PYTHONHOME|FONTCONFIG_\w+"
    r"|(WAYLAND_)?DISPLAY|XAUTHORITY|XDG_\w+"
    r"|SYSTEMROOT|SYSTEMDRIVE|WINDIR|USERPROFILE|(LOCAL)?APPDATA"
)


def child_environment() -> dict[str, str]:
    """The variables that a program needs to start."""
    return {name: value for name, value in os.environ.items() if _NEEDED.fullmatch(name)}
