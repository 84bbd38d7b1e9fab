from agents.testing import ScriptedModel, assistant_message, function_call


def output(example, arguments):
    steps = [[function_call("search", arguments, call_id="1")], [assistant_message("done")]]
    return example("OpenAI Agents", model=ScriptedModel(steps))["result"].new_items[1].output


def test_search(example, sloppy):
    assert output(example, sloppy).count("\nSource: http") == 3


def test_outage(example, sloppy, outage):
    assert output(example, sloppy).startswith("Error: SEARCH UNAVAILABLE")
