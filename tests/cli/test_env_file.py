import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from fansearch.cli import cli


def run(line):
    return CliRunner().invoke(cli, line.split(), "bees", catch_exceptions=False)


@pytest.mark.parametrize(
    "command",
    [
        "bees",
        "search bees",
        "providers",
        "read http://127.0.0.1:1",
        "research bees",
        "batch -",
        "cache clear",
        "mcp",
        "serve",
        "serve --demo",
    ],
)
@pytest.mark.parametrize(
    "line", ["{} --env-file a.env", "--env-file a.env {}", "--env-file=a.env {}"]
)
def test_every_command_reads_the_file(command, line):
    Path("a.env").write_text("FANSEARCH_SERVER_CONCURRENCY=none")

    done = run(line.format(command))

    assert done.exit_code == 2
    assert "FANSEARCH_SERVER_CONCURRENCY: " in done.stderr


def test_providers_names_the_file_that_was_loaded():
    assert run("providers").stdout.startswith("Settings file: none\n")
    for name in (".env", "a.env"):
        Path(name).write_text("")

    assert run("providers").stdout.startswith(f"Settings file: {Path.cwd() / '.env'}\n")
    shown = json.loads(run("--env-file a.env providers --json").stdout)
    assert shown["env_file"] == str(Path.cwd() / "a.env")
