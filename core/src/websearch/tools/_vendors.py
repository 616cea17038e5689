"""The tools, their calls and their replies in the shape of each model API."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

from attrs import frozen

from websearch._call.checking import invalid
from websearch._settings.tables import shown
from websearch.tools._definitions import Definition, Parameter
from websearch.tools._replies import ToolReply

Api = Literal["openai", "openai-responses", "anthropic", "gemini", "gemini-interactions", "mcp"]
_HINTS = {
    "readOnlyHint": True,
    "destructiveHint": False,
    "idempotentHint": True,
    "openWorldHint": True,
}


def check_api(api: Api, *, strict: bool) -> None:
    if api not in get_args(Api):
        raise invalid(f"api must be one of {', '.join(get_args(Api))}, not {shown(api)}.")
    if strict and not api.startswith("openai"):
        raise invalid(f"strict is for openai and openai-responses. Leave it out for {api}.")


def tool_schema(definition: Definition, api: Api, *, strict: bool) -> dict[str, Any]:
    named = {"name": definition.name, "description": definition.description}
    schema = _object_schema(definition, strict=strict)
    match api:
        case "openai":
            function = named | {"parameters": schema} | ({"strict": True} if strict else {})
            return {"type": "function", "function": function}
        case "openai-responses":  # always said, as this API is strict unless told otherwise
            return {"type": "function", **named, "parameters": schema, "strict": strict}
        case "anthropic":
            return {**named, "input_schema": schema}
        case "gemini":
            return {**named, "parameters": schema}
        case "gemini-interactions":
            return {"type": "function", **named, "parameters": schema}
        case "mcp":
            hints = {"title": definition.title, **_HINTS}
            return {**named, "title": definition.title, "inputSchema": schema, "annotations": hints}


def _object_schema(definition: Definition, *, strict: bool) -> dict[str, Any]:
    """Flat, and with only the keywords that every API takes."""
    parameters = definition.parameters
    schema = {
        "type": "object",
        "properties": {
            p.name: _property(p, nullable=strict and not p.required) for p in parameters
        },
        "required": [p.name for p in parameters if strict or p.required],
    }
    return {**schema, "additionalProperties": False} if strict else schema


def _property(parameter: Parameter, *, nullable: bool) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "type": [parameter.type, "null"] if nullable else parameter.type,
        "description": parameter.description,
    }
    if parameter.type == "array":
        schema["items"] = {"type": "string"}
    if parameter.choices:
        schema["enum"] = [*parameter.choices, None] if nullable else list(parameter.choices)
    return schema


@frozen
class ToolCall:
    api: Api
    id: str | None
    name: str
    arguments: Any

    def answer(self, reply: ToolReply) -> dict[str, Any]:
        """What goes back into the conversation."""
        text = reply.text
        match self.api:
            case "openai":
                return {"role": "tool", "tool_call_id": self.id, "content": text}
            case "openai-responses":
                return {"type": "function_call_output", "call_id": self.id, "output": text}
            case "anthropic":
                block = {"type": "tool_result", "tool_use_id": self.id, "content": text}
                return {**block, "is_error": reply.is_error}
            case "gemini-interactions":
                step = {"type": "function_result", "call_id": self.id, "name": self.name}
                return {**step, "result": text, "is_error": reply.is_error}
            case _:
                named = {"name": self.name} | ({"id": self.id} if self.id else {})
                response = {"error" if reply.is_error else "output": text}
                return {"function_response": {**named, "response": response}}


def read_tool_call(call: object) -> ToolCall:
    """From an SDK's object or the same as a mapping."""
    match _get(call, "type"):
        case "function":
            function = _get(call, "function")
            name, arguments = _get(function, "name"), _get(function, "arguments")
            return ToolCall("openai", _get(call, "id"), name, arguments)
        case "function_call":
            name, arguments = _get(call, "name"), _get(call, "arguments")
            if call_id := _get(call, "call_id"):
                return ToolCall("openai-responses", call_id, name, arguments)
            return ToolCall("gemini-interactions", _get(call, "id"), name, arguments)
        case "tool_use":
            return ToolCall("anthropic", _get(call, "id"), _get(call, "name"), _get(call, "input"))
        case None if _get(call, "name"):
            return ToolCall("gemini", _get(call, "id"), _get(call, "name"), _get(call, "args"))
    raise invalid(
        "That is not a tool call. Give one of OpenAI's tool_calls or function_call items, "
        "an Anthropic tool_use block, or one of Gemini's function_calls or function_call steps."
    )


def _get(value: object, name: str) -> Any:
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)
