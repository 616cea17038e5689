"""Anthropic's Messages API. Needs `pip install anthropic` and ANTHROPIC_API_KEY."""

import sys

from anthropic import Anthropic

from websearch.tools import BlockingTools

MAX_TURNS = 10


def ask(question, model="claude-sonnet-5-6"):
    client, tools = Anthropic(), BlockingTools()
    messages = [{"role": "user", "content": question}]
    for _ in range(MAX_TURNS):
        message = client.messages.create(
            model=model, max_tokens=4096, messages=messages, tools=tools.schemas("anthropic")
        )
        calls = [block for block in message.content if block.type == "tool_use"]
        if not calls:
            return "".join(block.text for block in message.content if block.type == "text")
        messages.append({"role": "assistant", "content": message.content})
        messages.append({"role": "user", "content": [tools.respond(call) for call in calls]})
    raise RuntimeError(f"No answer after {MAX_TURNS} turns.")


if __name__ == "__main__":
    print(ask(" ".join(sys.argv[1:]) or "What is the latest release of Python?"))
