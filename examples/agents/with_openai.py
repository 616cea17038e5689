"""OpenAI's Responses API, in strict mode. Needs `pip install openai` and OPENAI_API_KEY."""

import sys

from openai import OpenAI

from websearch.tools import BlockingTools

MAX_TURNS = 10


def ask(question, model="gpt-5.5"):
    client, tools = OpenAI(), BlockingTools()
    schemas = tools.schemas("openai-responses", strict=True)
    history = [{"role": "user", "content": question}]
    for _ in range(MAX_TURNS):
        response = client.responses.create(model=model, input=history, tools=schemas)
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return response.output_text
        history += [*response.output, *map(tools.respond, calls)]
    raise RuntimeError(f"No answer after {MAX_TURNS} turns.")


if __name__ == "__main__":
    print(ask(" ".join(sys.argv[1:]) or "What is the latest release of Python?"))
