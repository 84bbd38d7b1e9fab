"""The compose file as Compose itself reads it. No Docker engine is needed."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from fansearch.settings import Settings

ROOT = Path(__file__).resolve().parents[1]
DOCKER = ROOT / "docker"
DOCKERFILE = (DOCKER / "Dockerfile").read_text()


@pytest.fixture(scope="module")
def compose(needs):
    def works(command):
        found = shutil.which(command[0])
        return found and not subprocess.run([*command, "version"], capture_output=True).returncode

    commands = filter(works, [["docker", "compose"], ["docker-compose"]])
    return needs(next(commands, None), "Docker Compose")


@pytest.fixture
def services(compose, tmp_path):
    def read(env_file="", **shell):
        (tmp_path / ".env").write_text(env_file)
        files = ["-f", DOCKER / "compose.yaml", "--env-file", tmp_path / ".env"]
        others = {name: value for name, value in os.environ.items() if "SEARXNG" not in name}
        done = subprocess.run(
            [*compose, *files, "config", "--format", "json"],
            env=others | shell,
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["services"]

    return read


def test_it_loads_with_nothing_set_and_publishes_only_on_loopback(services):
    ports = {
        name: [(port["host_ip"], port["published"]) for port in service.get("ports", [])]
        for name, service in services().items()
    }
    assert ports == {
        "fansearch": [("127.0.0.1", "8765")],
        "searxng": [("127.0.0.1", "8080")],
        "valkey": [],
    }


def test_fansearch_gets_its_neighbours_and_the_users_keys_but_no_url(services):
    env_file = "SERPER_API_KEY=file\nSERPLY_API_KEY=file\nSERPLY_API_URL=https://example.com\n"
    found = services(env_file, SERPLY_API_KEY="shell", FANSEARCH_API_TOKEN="token")
    given = found["fansearch"]["environment"]
    assert {name: value for name, value in given.items() if value} == {
        "SEARXNG_INSTANCE_URL": "http://searxng:8080",
        "FANSEARCH_STORE": "redis://valkey:6379/0",
        "FANSEARCH_API_TOKEN": "token",
        "SERPER_API_KEY": "file",
        "SERPLY_API_KEY": "shell",
    }
    known = {name.upper() for name in Settings.model_fields}
    assert {name for name in known if name.endswith("_API_KEY")} <= given.keys() <= known


def test_searxng_stands_alone_with_json_on_and_no_secret(services):
    searxng = services()["searxng"]
    assert "depends_on" not in searxng
    assert searxng["environment"]["GRANIAN_HOST"] == "0.0.0.0"
    assert not searxng["environment"].get("SEARXNG_SECRET")
    [mount] = [volume for volume in searxng["volumes"] if volume["type"] == "bind"]
    assert (mount["target"], mount["read_only"]) == ("/etc/searxng/settings.yml", True)
    settings = re.sub(r" *#.*", "", Path(mount["source"]).read_text())
    assert "use_default_settings: true\n" in settings
    assert "\nsearch:\n  formats: [html, json]\n" in settings
    assert "\nserver:\n  limiter: false\n" in settings
    assert "secret" not in settings


def test_searxng_starts_with_a_fresh_secret_unless_given_one(services, needs):
    shell = needs(shutil.which("sh"), "A POSIX shell")
    script = services()["searxng"]["entrypoint"][-1].replace("$$", "$")
    script = script.replace("/usr/local/searxng/entrypoint.sh", "printenv SEARXNG_SECRET")

    def secret(given):
        env = os.environ | {"SEARXNG_SECRET": given}
        return subprocess.check_output([shell, "-c", script], env=env, text=True).strip()

    assert len(secret("")) >= 32
    assert secret("") != secret("")
    assert secret("mine") == "mine"


def test_the_image_is_built_from_the_package_alone_and_not_run_as_root():
    copied = {
        source
        for line in re.findall(r"(?m)^COPY (?!--from)(.*)", DOCKERFILE)
        for source in line.split()[:-1]
    }
    rules = re.findall(r"(?m)^[^#\n].*", (DOCKER / "Dockerfile.dockerignore").read_text())
    assert rules[0] == "*"
    assert copied == {rule[1:] for rule in rules if rule[0] == "!"}
    assert all((ROOT / source).exists() and source[0] != "." for source in copied)
    assert int(re.findall(r"(?m)^USER (\d+)", DOCKERFILE.rpartition("FROM ")[2])[-1]) > 0
