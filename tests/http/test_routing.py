import pytest

from fansearch.http.routing import proxy_for


@pytest.mark.parametrize(
    ("no_proxy", "direct", "proxied"),
    [
        ("192.0.2.0/24,*.corp.example", "192.0.2.7:8080", "192.0.3.7"),
        ("192.0.2.0/24,*.corp.example", "a.wiki.corp.example", "notcorp.example"),
        ("other.example; *.Corp.Example ", "WIKI.corp.example.", "corp.example.org"),
        ('"192.0.2.1/24"', "192.0.2.200", "192.0.2.1.example"),
        ("192.0.2.*", "192.0.2.9", "192.0.20.9"),
        ("2001:db8::/32", "[2001:db8::5]", "[2001:db9::5]"),
        ("[2001:db8:0::5]:443", "[2001:db8::5]", "[2001:db8::5]:8443"),
        ("*.corp.example:443", "wiki.corp.example", "wiki.corp.example:8443"),
        ("https://corp.example/,,.", "wiki.corp.example", "example"),
    ],
)
def test_no_proxy_as_people_write_it(monkeypatch, no_proxy, direct, proxied):
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.example")
    monkeypatch.setenv("NO_PROXY", no_proxy)

    assert proxy_for(f"https://{direct}", None) is None
    assert proxy_for(f"https://{proxied}", None) == "http://proxy.example"
