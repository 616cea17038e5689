"""Runs each example with its real SDK or framework, a scripted model and a stub of the web.

pytest collects this file only when it is named. From the repository's root:

    pip install ./core ./plugins/brave ./plugins/http -r examples/agents/requirements.txt
    pip install pytest pytest-asyncio pytest-timeout hypothesis
    pytest examples/agents/check_frameworks.py
"""

import json
import runpy
from pathlib import Path

import pytest

import websearch
from websearch.testing import Reply, StubServer
from websearch.tools import BlockingTools

QUESTION, ANSWER = "When is high water?", "At noon."


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "true")
    monkeypatch.setenv("LANGSMITH_TRACING_V2", "false")


@pytest.fixture
def calls(server):
    """What the model asks for, by the call's id: a search, a fetch, and a fetch that fails."""
    url = f"{server.url}/tides"
    hits = Reply(json={"type": "search", "web": {"results": [{"url": url, "title": "Tides"}]}})
    page = Reply(body="High water is at noon.", headers={"Content-Type": "text/plain"})
    server.reply(lambda request: page if request.path == "/tides" else hits)
    with websearch.Client() as client:
        client.set_key("brave", "brave-test-key")
        client.use("brave")
        client.save(
            {
                "providers.brave.base_url": server.url,
                "providers.http.allow_networks": ["127.0.0.1/32"],
            }
        )
    return {
        "a": ("web_search", {"queries": ["tides"], "time_range": "week"}),
        "b": ("web_fetch", {"url": url, "focus": None}),
        "c": ("web_fetch", {"url": "tides"}),
    }


@pytest.fixture
def vendor(monkeypatch):
    """Stands in for the model's API."""
    with StubServer() as stub:
        for name in ("OPENAI", "ANTHROPIC", "GOOGLE_GEMINI"):
            monkeypatch.setenv(f"{name}_BASE_URL", stub.url)
            monkeypatch.setenv(f"{name.removeprefix('GOOGLE_')}_API_KEY", "model-test-key")
        yield stub


def run_example(name, **options):
    ask = runpy.run_path(str(Path(__file__).with_name(f"with_{name}.py")))["ask"]
    assert ask(QUESTION, **options) == ANSWER


def check_results(results):
    assert "- [Tides](http://127.0.0.1:" in results["a"]
    assert "time_range=week" in results["a"]
    assert results["b"].endswith("High water is at noon.")
    assert results["c"].startswith("Error: WEB_INVALID_URL")


def check_schemas(schemas):
    """The model was told of both tools, and what each argument means."""
    own = {tool["name"]: tool["input_schema"] for tool in BlockingTools().schemas("anthropic")}
    assert list(schemas) == list(own)
    for name, schema in schemas.items():
        assert list(schema["properties"]) == list(own[name]["properties"])
        for key, told in schema["properties"].items():
            assert told["description"]
            assert own[name]["properties"][key]["description"].startswith(told["description"])


def test_openai(vendor, calls):
    asked = [
        {"type": "function_call", "call_id": id_, "name": name, "arguments": json.dumps(arguments)}
        for id_, (name, arguments) in calls.items()
    ]
    said = {"type": "message", "content": [{"type": "output_text", "text": ANSWER}]}
    vendor.reply(Reply(json={"output": asked}), Reply(json={"output": [said]}))
    run_example("openai")
    sent = vendor.requests[-1].json
    check_schemas({tool["name"]: tool["parameters"] for tool in sent["tools"]})
    check_results({item["call_id"]: item["output"] for item in sent["input"][-3:]})


def test_openai_chat_completions(calls):
    from openai.types import chat
    from pydantic import TypeAdapter

    tools, results = BlockingTools(), {}
    schemas = tools.schemas("openai", strict=True)
    assert TypeAdapter(list[chat.ChatCompletionToolParam]).validate_python(schemas) == schemas
    for id_, (name, arguments) in calls.items():
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = chat.ChatCompletionMessageToolCall(type="function", id=id_, function=function)
        sent = TypeAdapter(chat.ChatCompletionToolMessageParam).validate_python(tools.respond(call))
        results[sent["tool_call_id"]] = sent["content"]
    check_results(results)


def test_anthropic(vendor, calls):
    asked = [
        {"type": "tool_use", "id": id_, "name": name, "input": arguments}
        for id_, (name, arguments) in calls.items()
    ]
    said = {"type": "text", "text": ANSWER}
    vendor.reply(Reply(json={"content": asked}), Reply(json={"content": [said]}))
    run_example("anthropic")
    sent = vendor.requests[-1].json
    check_schemas({tool["name"]: tool["input_schema"] for tool in sent["tools"]})
    check_results(
        {each["tool_use_id"]: each["content"] for each in sent["messages"][-1]["content"]}
    )


def test_gemini(vendor, calls):
    asked = [
        {"type": "function_call", "id": id_, "name": name, "arguments": arguments}
        for id_, (name, arguments) in calls.items()
    ]
    said = {"type": "model_output", "content": [{"type": "text", "text": ANSWER}]}
    vendor.reply(
        Reply(json={"id": "first", "status": "requires_action", "steps": asked}),
        Reply(json={"id": "second", "status": "completed", "steps": [said]}),
    )
    run_example("gemini")
    sent = vendor.requests[-1].json
    assert sent["previous_interaction_id"] == "first"
    check_schemas({tool["name"]: tool["parameters"] for tool in sent["tools"]})
    check_results({step["call_id"]: step["result"] for step in sent["input"]})


def test_gemini_generate_content(calls):
    from google.genai import types

    tools, results = BlockingTools(), {}
    declared = types.Tool(function_declarations=tools.schemas("gemini")).function_declarations
    check_schemas({each.name: each.parameters.model_dump() for each in declared})
    for id_, (name, arguments) in calls.items():
        call = types.FunctionCall(id=id_, name=name, args=arguments)
        sent = types.Part(**tools.respond(call)).function_response
        (results[sent.id],) = sent.response.values()
    check_results(results)


def test_pydantic_ai(calls):
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    def model(messages, info):
        if len(messages) == 1:
            return ModelResponse([ToolCallPart(*call, id_) for id_, call in calls.items()])
        check_schemas({tool.name: tool.parameters_json_schema for tool in info.function_tools})
        check_results({part.tool_call_id: part.content for part in messages[-1].parts})
        return ModelResponse([TextPart(ANSWER)])

    run_example("pydantic_ai", model=FunctionModel(model))


def test_openai_agents(calls):
    from agents.testing import ScriptedModel, assistant_message, function_call

    asked = [function_call(*call, call_id=id_) for id_, call in calls.items()]
    model = ScriptedModel([asked, [assistant_message(ANSWER)]])
    run_example("openai_agents", model=model)
    check_schemas({tool.name: tool.params_json_schema for tool in model.last_call.tools})
    check_results({item["call_id"]: item["output"] for item in model.last_call.input[-3:]})


def test_langchain(calls):
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    schemas, results = {}, {}

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **_):
            schemas.update({tool.name: tool.tool_call_schema.model_json_schema() for tool in tools})
            return self

        def _generate(self, messages, *args, **kwargs):
            results.update({each.tool_call_id: each.text for each in messages[2:]})
            return super()._generate(messages, *args, **kwargs)

    asked = [{"id": id_, "name": name, "args": args} for id_, (name, args) in calls.items()]
    run_example("langchain", model=Model(messages=iter([AIMessage("", tool_calls=asked), ANSWER])))
    check_schemas(schemas)
    check_results(results)
