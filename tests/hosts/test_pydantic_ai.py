from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel


def returns(example, *calls):
    parts = iter([*(ToolCallPart("search", it) for it in calls), TextPart("done")])
    model = FunctionModel(lambda messages, info: ModelResponse(parts=[next(parts)]))
    messages = example("pydantic-ai", model=model)["result"].all_messages()
    return [message.parts[0] for message in messages[2::2]]


def test_search(example, sloppy):
    [part] = returns(example, sloppy)
    assert part.outcome == "success"
    assert part.content.count("\nSource: http") == 3


def test_outage(example, sloppy, outage):
    [part] = returns(example, sloppy)
    assert part.outcome == "failed"
    assert part.content.startswith("SEARCH UNAVAILABLE")


def test_repeated_mistakes_do_not_end_the_run(example, sloppy):
    bad = sloppy | {"recency": "soonish"}
    parts = returns(example, bad, bad, bad, sloppy)
    assert [part.outcome for part in parts] == ["failed"] * 3 + ["success"]
