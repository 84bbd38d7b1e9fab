"""The Symbol and Wingdings fonts, which draw other characters than those that are stored."""

_PRIVATE_USE = 0xF000  # where Windows keeps their codes
_FONTS = {
    "symbol": dict(
        zip(
            "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
            '"$-@\xa2\xa3\xa5\xab\xac\xad\xae\xaf\xb0\xb1\xb2\xb3\xb4\xb5\xb6\xb7\xb8\xb9\xba\xbb'
            "\xc7\xc8\xce\xd1\xd2\xd4\xd5\xd6\xd7\xdb\xde\xe5\xf2",
            "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"
            "∀∃−≅′≤∞↔←↑→↓°±″≥×∝∂•÷≠≡≈"
            "∩∪∈∇®™∏√⋅⇔⇒∑∫",
            strict=True,
        )
    )
    | {same: same for same in " !#%&()*+,./0123456789:;<=>?[]_{|}"},
    "wingdings": dict(zip("o\xa8\xe0\xfb\xfc\xfd\xfe", "☐☐→✗✓☒☑", strict=True)),
}
_PRIVATE = {
    font: {_PRIVATE_USE + ord(code): drawn for code, drawn in glyphs.items()}
    for font, glyphs in _FONTS.items()
}
_ANY = {font: _PRIVATE[font] | str.maketrans(glyphs) for font, glyphs in _FONTS.items()}


def as_drawn(text: str, font: str) -> str:
    """An office file's text as its font shows it: "5 mg" with the m in Symbol is "5 μg"."""
    return text.translate(_ANY[name]) if (name := font.lower()) in _ANY else text


def without_private_codes(text: str, font: str) -> str:
    """For a PDF, whose other characters are already what they seem."""
    name = font.lower().removesuffix("mt").removesuffix("-regular")
    return text.translate(_PRIVATE[name]) if name in _PRIVATE else text
