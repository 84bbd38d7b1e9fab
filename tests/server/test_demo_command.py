import httpx

from tests.server.running import SIGNED, TOKEN, Command


def test_the_demo_keeps_the_token_and_ignores_provider_settings_however_wrong(tmp_path):
    (tmp_path / ".env").write_text(f"FANSEARCH_API_TOKEN={TOKEN}\nFANSEARCH_WEIGHTS=heavy\n")
    wrong = {"SERPER_API_URL": "ftp://127.0.0.1", "FANSEARCH_PROVIDERS": "gogle"}
    with Command(tmp_path, "--demo", env=wrong) as server:
        url, asked = f"{server.url}/page/research", {"query": "sort a list"}
        assert httpx.post(url, json=asked).status_code == 401
        found = httpx.post(url, json=asked, headers=SIGNED, timeout=30).json()
        server.process.kill()  # other tests wait for the drain
    assert found["sources"][0]["url"].startswith("https://docs.python.org/")
    assert "Return a new list" in found["markdown"]
