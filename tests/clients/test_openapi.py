"""schemathesis sends what the OpenAPI description allows, and what it forbids."""

import os
import subprocess
import sys
from pathlib import Path

from tests.server.running import TOKEN

CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance,ignored_auth"


def test_no_request_gets_a_500_or_an_undescribed_reply(url, stand_ins):
    done = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json"),
            *("--header", f"Authorization: Bearer {TOKEN}", "--checks", CHECKS),
            *("--max-examples", os.environ.get("FUZZ_EXAMPLES", "30"), "--seed", "1"),
            *("--phases", "coverage,fuzzing", "--generation-database", "none"),
        ],
        capture_output=True,
        text=True,
    )
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    assert stand_ins["serper"].request_count > 10  # so not all were refused at the door
