import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from fansearch.testing.__main__ import main


def test_a_process_prints_its_settings_obeys_commands_and_ends_with_stdin(ask):
    command = [sys.executable, "-m", "fansearch.testing", "--delay=0.01", "--fault=serper=quota"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def tell(line):
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        url = json.loads(process.stdout.readline())["serper_api_url"]
        assert ask(url).json()["message"] == "Not enough credits"
        tell("fault none")
        assert ask(url).status_code == 200
        assert tell("counts")["serper"] == {"requests": 2, "in_flight": 0, "peak_concurrency": 1}
        assert tell("clear")["serper"]["requests"] == 0
        assert "is not a command" in tell("dance")["error"]
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--fault=bing=hang", "'bing' has no stand-in"),
        ("--fault=serper=hung", "'hung' is not a fault"),
        ("--delay=-1", "not a delay in seconds"),
        ("--delay=soon", "not a delay in seconds"),
    ],
)
def test_bad_options_are_named(option, message):
    result = CliRunner().invoke(main, [option])
    assert result.exit_code == 2
    assert message in result.output
