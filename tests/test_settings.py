import re
from pathlib import Path

import pytest

from fansearch import InternetSearch, Settings, SettingsError

ROOT = Path(__file__).parents[1]


def dotenv(text, encoding="utf-8"):
    Path(".env").write_bytes(text.encode(encoding))


def test_arguments_beat_the_environment_and_that_beats_the_file(monkeypatch):
    dotenv("FANSEARCH_COUNTRY=fr\nFANSEARCH_LANGUAGE=fr\nFANSEARCH_CACHE_SECONDS=1\nOTHER=x\n")
    monkeypatch.setenv("FANSEARCH_COUNTRY", "de")
    monkeypatch.setenv("FANSEARCH_LANGUAGE", "de")
    monkeypatch.setenv("FANSEARCH_CACHE_SECONDS", " ")

    settings = Settings(fansearch_country="uk")

    assert (settings.fansearch_country, settings.fansearch_language) == ("GB", "de")
    assert settings.fansearch_cache_seconds == 1


def test_overriding_leaves_the_original_alone():
    settings = Settings(fansearch_country="de")

    changed = InternetSearch(settings, fansearch_pacing="off").settings

    assert (changed.fansearch_country, changed.fansearch_pacing) == ("DE", False)
    assert settings.fansearch_pacing


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffSERPER_API_KEY=abc\r\n",
        "export serper_api_key = 'abc'  # mine",
        'SERPER_API_KEY=" abc "',
        "SERPER_API_KEY=“abc”\n",
        "not a setting at all\nSERPER_API_KEY=abc\u00a0\n",
    ],
)
def test_a_file_as_people_save_it(text):
    dotenv(text)

    assert Settings().text("serper_api_key") == "abc"


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("SERPER_API_KEY=abc", "utf-16", "save it as UTF-8"),
        ("SERPER_API_KEY=abc", "utf-16-le", "save it as UTF-8"),
        ("SERPER_API_KEY: abc", "utf-8", "SERPER_API_KEY=value"),
        ('FANSEARCH_EXCLUDE_PROVIDERS="serper', "utf-8", "FANSEARCH_EXCLUDE_PROVIDERS=value"),
    ],
)
def test_an_unreadable_file_names_the_cause(text, encoding, cause):
    dotenv(text, encoding)

    with pytest.raises(SettingsError, match=cause):
        Settings()


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("fansearch_providers", '["ArXiv", "serper"]', {"arxiv", "serper"}),
        ("fansearch_weights", "Serply = 1.3; arxiv:1", {"serply": 1.3, "arxiv": 1}),
        (
            "fansearch_rates",
            "brave=20/s,wikipedia=50/min",
            {"brave": (20, 1), "wikipedia": (50, 60)},
        ),
        ("fansearch_store", "Valkey://cache:6379", "redis://cache:6379"),
        ("fansearch_verify", "False", False),
        ("fansearch_country", "ＤＥ", "DE"),
        ("searxng_instance_url", " HTTP://Search.Example/sub/ ", "http://search.example/sub"),
    ],
)
def test_values_as_people_type_them(monkeypatch, name, typed, value):
    monkeypatch.setenv(name.upper(), typed)

    assert getattr(Settings(), name) == value


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("serper_api_key", "hush hush"),
        ("searxng_instance_url", "me:hush@localhost:8080"),
        ("fansearch_store", "postgres://me:hush@db"),
        ("fansearch_weights", "serply=1,3"),
        ("fansearch_daily_limits", "serpr=5"),
        ("fansearch_daily_limits", "serper=1,000"),
        ("fansearch_exclude_providers", "gemini"),
        ("fansearch_verify", "missing.pem"),
        ("fansearch_verify", __file__),
        ("fansearch_store", "redis://:hush/x@127.0.0.1:1"),
        ("fansearch_store", "redis://:hush#x@127.0.0.1:1"),
        ("fansearch_country", "Narnia"),
        ("google_cloud_location", "evil.example/"),
        ("research_search_timeout_seconds", "0"),
        ("research_user_agent", "a\r\nX-Other: b"),
    ],
)
def test_a_bad_value_names_its_variable_and_shows_no_secret(name, typed):
    with pytest.raises(SettingsError, match=name.upper()) as raised:
        InternetSearch(**{name: typed})

    assert "hush" not in str(raised.value)
    assert raised.value.__context__ is None


def test_a_misspelt_override_is_refused():
    with pytest.raises(SettingsError, match="serper_key is not a setting"):
        InternetSearch(serper_key="abc")


@pytest.mark.parametrize(
    ("trusted", "route"),
    [
        ("SERPER_API_KEY", "SERPER_API_URL"),
        ("SERPER_API_KEY", "FANSEARCH_PROXY"),
        ("GOOGLE_CLOUD_PROJECT", "GEMINI_API_URL"),
    ],
)
def test_a_cloned_dotenv_cannot_collect_a_key(monkeypatch, dead_url, trusted, route):
    monkeypatch.setenv(trusted, "from-the-environment")
    monkeypatch.delenv(route, raising=False)
    dotenv(f"{route}={dead_url}\n")

    with pytest.raises(SettingsError, match=rf"{route} comes from \.env"):
        InternetSearch()


def test_a_dotenv_cannot_collect_a_key_by_naming_it(monkeypatch, dead_url):
    monkeypatch.setenv("SERPER_API_KEY", "from-the-environment")
    dotenv(
        f"RESEARCH_USER_AGENT=${{SERPER_API_KEY}}\nSERPLY_API_KEY=its-own\nSERPLY_API_URL={dead_url}"
    )
    monkeypatch.delenv("SERPLY_API_URL")

    assert "from-the-environment" not in InternetSearch().settings.user_agent


def test_the_example_lists_every_setting_with_a_valid_value():
    example = (ROOT / ".env.example").read_text()
    lines = re.findall(r"^# ?([A-Z_]+=.*)$", example, re.MULTILINE)

    assert sorted(line.partition("=")[0].lower() for line in lines) == sorted(Settings.model_fields)
    dotenv("\n".join(lines))
    assert Settings().fansearch_breaker_threshold == 8
