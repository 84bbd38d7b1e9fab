import pytest

from fansearch.text import lowered, raised


@pytest.mark.parametrize(
    ("write", "text", "following", "written"),
    [
        (raised, "6", " cells", "^6"),
        (raised, "−3", "", "^−3"),
        (raised, "n+1", "", "^(n+1)"),
        (raised, "1", "Department", "^(1)"),
        (raised, "[4]", "", "[4]"),
        (raised, "®", "", "®"),
        (raised, "th", " May", "th"),
        (lowered, "2", "O", "₂"),
        (lowered, "i", " ", "_i"),
        (lowered, "i+1", "", "_(i+1)"),
    ],
)
def test_raised_and_lowered_text_stays_apart(write, text, following, written):
    assert write(text, following) == written
