"""Pages whose content is at another address."""

import pytest

from fansearch.reading.html import read_html

URL = "https://example.org/a/"
TEXT = "<p>The tide turns the blades twice a day, and salt wears the seals of the gearbox.</p>"


@pytest.mark.parametrize(
    "html",
    [
        '<meta http-equiv="refresh" content="0; url=b"><p>This page has moved.',
        '<frameset rows="100%"><frame src="b"><noframes>Get a newer browser</noframes></frameset>',
        '<nav><a href="/">Home</a></nav><h1>Report</h1><iframe src=" b " title="Report"></iframe>',
        '<object data="b" type="application/pdf"><embed src="b" type="application/pdf"></object>',
        '<iframe src="b"></iframe><iframe src="/pixel" width="1" height="1"></iframe>',
        '<iframe src="b"></iframe><iframe src="/login" style="display:none"></iframe>',
    ],
)
def test_a_page_that_only_leads_to_another(html):
    assert read_html(html, URL).forwards_to == URL + "b"


@pytest.mark.parametrize(
    "html",
    [
        '<meta http-equiv="refresh" content="600; url=/logout"><p>Hello',
        '<meta http-equiv="refresh" content="5"><p>Scores',
        f'<meta http-equiv="refresh" content="0; url=b">{TEXT * 10}',
        f'{TEXT}<iframe src="b"></iframe>',
        '<body><noscript><iframe src="b"></iframe></noscript>',
        '<div id="root"></div><iframe src="chat"></iframe><script src="app.js"></script>',
        '<iframe src="/captcha" title="Widget with a checkbox for the security challenge">',
        '<iframe src="file:///b"></iframe>',
    ],
)
def test_a_page_that_stands_for_itself(html):
    assert read_html(html, URL).forwards_to is None


def test_frames_are_named():
    page = '<frameset cols="20%,*"><frame src="menu" title="Menu"><frame src="b"></frameset>'
    assert read_html(page, URL).markdown == f"[Frame: Menu]({URL}menu)\n\n[Frame]({URL}b)"
