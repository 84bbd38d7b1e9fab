import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from fansearch import InternetSearch, Settings, SettingsError
from fansearch.providers.registry import BUILT_IN
from fansearch.query.parse import parse_query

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
    with pytest.raises(SettingsError, match=r"serper_key is not a .* mean serper_api_key"):
        InternetSearch(serper_key="abc")
    with pytest.raises(SettingsError, match="FANSEARCH_API_TOKEN"):
        InternetSearch(Settings(), fansearch_api_key="abc")


@pytest.mark.parametrize("in_file", [False, True])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("FANSEARCH_DAILY_LIMIT", "FANSEARCH_DAILY_LIMITS"),
        ("FANSEARCH_DIALY_LIMITS", "FANSEARCH_DAILY_LIMITS"),
        ("FANSEARCH_LIMITS_DAILY", "FANSEARCH_DAILY_LIMITS"),
        ("FANSEARCH_DAILY_BUDGET", "FANSEARCH_DAILY_LIMITS"),
        ("FANSEARCH_SERPER_DAILY_LIMIT", "FANSEARCH_DAILY_LIMITS"),
        ("FANSEARCH_PROVIDER", "FANSEARCH_PROVIDERS"),
        ("FANSERACH_PROVIDERS", "FANSEARCH_PROVIDERS"),
        ("FAN_SEARCH_PROVIDERS", "FANSEARCH_PROVIDERS"),
        ("fansearch__providers", "FANSEARCH_PROVIDERS"),
        ("FANSEARCH_EXCLUDE", "FANSEARCH_EXCLUDE_PROVIDERS"),
        ("FANSEARCH_DISABLED_PROVIDERS", "FANSEARCH_EXCLUDE_PROVIDERS"),
        ("FANSEARCH_API_KEY", "FANSEARCH_API_TOKEN"),
        ("FANSEARCH_APIKEY", "FANSEARCH_API_TOKEN"),
        ("FANSEARCH_AUTH_TOKEN", "FANSEARCH_API_TOKEN"),
        ("FANSEARCH_SERVER_TOKEN", "FANSEARCH_API_TOKEN"),
        ("FANSEARCH_TOKEN", "FANSEARCH_API_TOKEN"),
        ("FANSEARCH_ALLOWED_HOSTS", "FANSEARCH_ALLOW_HOSTS"),
        ("FANSEARCH_VERIFY_SSL", "FANSEARCH_VERIFY"),
        ("FANSEARCH_HTTPS_PROXY", "FANSEARCH_PROXY"),
        ("FANSEARCH_REDIS_URL", "FANSEARCH_STORE"),
        ("FANSEARCH_RATE_LIMITS", "FANSEARCH_RATES"),
        ("FANSEARCH_CACHE_TTL", "FANSEARCH_CACHE_SECONDS"),
        ("FANSEARCH_SERPER_API_KEY", "SERPER_API_KEY"),
        ("FANSEARCH_SEARXNG_URL", "SEARXNG_INSTANCE_URL"),
    ],
)
def test_a_near_miss_is_an_error_that_names_the_setting(monkeypatch, in_file, typed, meant):
    dotenv(f"{typed}=hush") if in_file else monkeypatch.setenv(typed, "hush")

    with pytest.raises(SettingsError) as raised:
        Settings()

    assert str(raised.value) == f"{typed.upper()} is not a setting. Did you mean {meant}?"


def test_other_unknown_names_get_one_warning(monkeypatch, caplog):
    ours = (
        "PORT PORT_8765_TCP_ADDR SERVICE_HOST STORE_PORT PROXY_SERVICE_HOST URL API_URL HOST HOME"
    )
    warned = [*(f"FANSEARCH_{name}" for name in ours.split()), "SERPER_APIKEY"]
    others = "SERVER_API_KEY SERPAPI_API_KEY GOOGLE_API_KEY GEMINI_CLI RESEARCH_ALLOWED_DOMAINS"
    for name in (*warned, *others.split()):
        monkeypatch.setenv(name, "hush")

    Settings(), Settings()

    [warning] = caplog.messages
    assert sorted(re.findall(r"[A-Z]+_\w+", warning)) == sorted([*warned, "SERPER_API_KEY"])
    assert "hush" not in warning


@pytest.mark.parametrize(
    "left",
    ["${user_config.email}", ' "${env:KEY}"', "${KEY:-}", "{{ key }}", "$MY_KEY", "%MY_KEY%"],
)
def test_an_unfilled_placeholder_is_unset(monkeypatch, caplog, left):
    for name in ("FANSEARCH_CONTACT_EMAIL", "SERPER_API_KEY", "SERPLY_API_KEY", "FANSEARCH_PACING"):
        monkeypatch.setenv(name, left)
    dotenv("SERPLY_API_KEY=abc")

    settings = Settings()

    assert (settings.fansearch_contact_email, settings.serper_api_key) == (None, None)
    assert (settings.fansearch_pacing, settings.text("serply_api_key")) == (True, "abc")
    assert "SERPER_API_KEY holds an unfilled placeholder" in caplog.text


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("base", ["http://search", "http://me:pw@gateway.example:81/search/x"])
def test_a_whole_endpoint_serves_as_a_base_url(name, base):
    kind = BUILT_IN[name]

    def asked(url):
        keys = dict.fromkeys(kind.key_settings, "key")
        return kind(Settings.only(**keys, **{kind.url_setting: url})).request(parse_query("bees"))

    endpoint = base + urlsplit(asked("http://host").url).path

    assert asked(endpoint) == asked(f"{endpoint}/") == asked(base)


@pytest.mark.parametrize(
    ("name", "typed", "base"),
    [
        ("searxng_instance_url", "http://host/search?q=<query>&format=json", "http://host"),
        ("searxng_instance_url", "http://host/search/search", "http://host/search"),
        ("searxng_instance_url", "http://host/research", "http://host/research"),
        ("gemini_api_url", "http://host/v1beta/", "http://host"),
        ("brave_api_url", "http://host/res/v1", "http://host"),
    ],
)
def test_parts_of_an_endpoint(name, typed, base):
    assert Settings(**{name: typed}).text(name) == base


def test_a_named_file_replaces_dotenv_and_must_exist():
    dotenv("FANSEARCH_COUNTRY=fr\nFANSEARCH_LANGUAGE=fr")
    Path("mine").write_text("FANSEARCH_COUNTRY=de")

    settings = Settings(_env_file="mine")

    assert (settings.fansearch_country, settings.fansearch_language) == ("DE", None)
    with pytest.raises(SettingsError, match="lost cannot be read"):
        Settings(_env_file="lost")


def test_it_is_known_what_only_dotenv_set(monkeypatch):
    names = "fansearch_country", "fansearch_language", "serper_api_key", "plugin_api_url"
    dotenv("\n".join(f"{name}=de" for name in names))
    monkeypatch.setenv("FANSEARCH_COUNTRY", "de")

    settings = Settings(fansearch_language="de")

    assert list(map(settings.is_from_file, names)) == [False, False, True, True]
    assert not settings.overridden(serper_api_key="de").is_from_file("serper_api_key")


def test_a_dotenv_cannot_collect_a_key_by_naming_it(monkeypatch, dead_url):
    monkeypatch.setenv("SERPER_API_KEY", "from-the-environment")
    dotenv(
        f"RESEARCH_USER_AGENT=me/${{SERPER_API_KEY}}\nSERPLY_API_KEY=its-own\nSERPLY_API_URL={dead_url}"
    )
    monkeypatch.delenv("SERPLY_API_URL")

    assert InternetSearch().settings.user_agent == "me/${SERPER_API_KEY}"


def test_the_example_lists_every_setting_with_a_valid_value():
    example = (ROOT / ".env.example").read_text()
    lines = re.findall(r"^# ?([A-Z_]+=.*)$", example, re.MULTILINE)

    assert sorted(line.partition("=")[0].lower() for line in lines) == sorted(Settings.model_fields)
    dotenv("\n".join(lines))
    assert Settings().fansearch_breaker_threshold == 8
