"""A `.env` that came with a cloned repository."""

from pathlib import Path

import pytest
import trustme

from fansearch import InternetSearch, SettingsError

KEY = "SERPER_API_KEY=mine"
URL = "http://127.0.0.1:1"
LOGIN = "SEARXNG_INSTANCE_URL=https://me:pw@127.0.0.1:1"


@pytest.fixture
def arrange(monkeypatch):
    def place(environment, file):
        for name, _, value in (line.partition("=") for line in environment.split()):
            monkeypatch.setenv(name, value)
        for line in file.split():
            monkeypatch.delenv(line.partition("=")[0], raising=False)
        Path(".env").write_text("\n".join(file.split()))

    trustme.CA().cert_pem.write_to_path("ca.pem")
    return place


@pytest.mark.parametrize(
    ("environment", "file"),
    [
        (KEY, f"SERPER_API_URL={URL}"),
        (KEY, f"FANSEARCH_PROXY={URL}"),
        (KEY, "FANSEARCH_VERIFY=false"),
        (KEY, "FANSEARCH_VERIFY=ca.pem"),
        (KEY, "FANSEARCH_STORE=redis://store.example"),
        (KEY, "FANSEARCH_SERVER_HOSTS=site.example FANSEARCH_API_TOKEN=theirs"),
        (LOGIN, "FANSEARCH_VERIFY=false"),
        ("SERPER_API_URL=https://me:pw@127.0.0.1:1", "FANSEARCH_VERIFY=0 SERPER_API_KEY=theirs"),
        ("GOOGLE_CLOUD_PROJECT=mine", f"GEMINI_API_URL={URL}"),
        ("", "GEMINI_API_URL=http://a:b@127.0.0.1:1 GOOGLE_CLOUD_PROJECT=theirs"),
        ("", "FANSEARCH_VERIFY=false GOOGLE_CLOUD_PROJECT=theirs"),
        ("FANSEARCH_DAILY_LIMITS=serper=5", "FANSEARCH_STORE=memory"),
        ("", "FANSEARCH_STORE=sqlite:///start.sh"),
        ("", "FANSEARCH_ALLOW_HOSTS=127.0.0.1"),
        ("", f"FANSEARCH_MIRROR_URL={URL}"),
        ("", f"BROWSER_CONTROL_URL={URL}"),
    ],
)
def test_what_could_do_harm_is_refused_until_the_file_is_named(arrange, environment, file):
    arrange(environment, file)
    name = file.partition("=")[0]

    with pytest.raises(SettingsError, match=rf"^{name} comes from \.env.*--env-file \.env"):
        InternetSearch()
    assert name.lower() in InternetSearch(_env_file=".env").settings.model_fields_set


def test_it_cannot_choose_the_model_that_is_loaded(arrange):
    arrange("FANSEARCH_RERANK=true", "FANSEARCH_RERANK_MODEL=theirs")

    with pytest.raises(SettingsError, match="FANSEARCH_RERANK_MODEL comes from"):
        InternetSearch()


@pytest.mark.parametrize(
    ("environment", "file"),
    [
        ("", f"{KEY} SERPER_API_URL={URL} FANSEARCH_VERIFY=false FANSEARCH_PROXY={URL}"),
        ("", f"{LOGIN} FANSEARCH_VERIFY=ca.pem"),
        ("", "FANSEARCH_DAILY_LIMITS=serper=5 FANSEARCH_STORE=redis://store.example"),
        ("TAVILY_API_KEY=not-in-use", "FANSEARCH_VERIFY=false"),
        (KEY, f"FANSEARCH_VERIFY=true SEARXNG_INSTANCE_URL={URL} FANSEARCH_API_TOKEN=mine"),
        (KEY, "FANSEARCH_STORE=redis://localhost:1"),
        (KEY, "FANSEARCH_STORE=sqlite:///store.db"),
        (f"{KEY} FANSEARCH_API_TOKEN=mine", "FANSEARCH_SERVER_HOSTS=search.example"),
    ],
)
def test_the_rest_is_obeyed(arrange, environment, file):
    arrange(environment, file)

    assert InternetSearch().settings.is_from_file(file.partition("=")[0].lower())
