"""The suite's own safeguards."""

import os

import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix
from platformdirs.windows import Windows

from tests.conftest import CACHE_VARIABLES


@pytest.mark.parametrize(("system", "folder"), [(Unix, "/t"), (MacOS, "/t"), (Windows, r"C:\t")])
def test_no_system_gives_a_test_the_users_store(monkeypatch, tmp_path, system, folder):
    for name in CACHE_VARIABLES:
        assert os.environ[name].startswith(str(tmp_path))
        monkeypatch.setenv(name, folder)

    assert system("fansearch", ensure_exists=False).user_cache_dir.startswith(folder)


@pytest.mark.parametrize(("ci", "outcome"), [("true", pytest.fail), ("", pytest.skip)])
def test_what_is_missing_fails_in_ci_and_skips_elsewhere(monkeypatch, needs, ci, outcome):
    monkeypatch.setenv("CI", ci)

    with pytest.raises(BaseException, match="the data is missing") as raised:
        needs(False, "the data")

    assert raised.type is outcome.Exception
