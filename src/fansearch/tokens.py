"""A cheap, cautious estimate of a text's length in model tokens."""


def estimate_tokens(text: str) -> int:
    """Three ASCII characters to a token, and a token or more for any other character."""
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return -(-len(text) // 3) + extra_bytes // 2


def cut_to_tokens(text: str, max_tokens: int) -> str:
    """The longest start of `text` within the budget."""
    low, high = 0, min(len(text), max_tokens * 3)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (
            (middle, high) if estimate_tokens(text[:middle]) <= max_tokens else (low, middle - 1)
        )
    return text[:low]
