"""Pydantic AI. Needs `pip install "pydantic-ai-slim[openai]"` and OPENAI_API_KEY."""

import sys

from pydantic_ai import Agent

from websearch.tools import Tools


def ask(question, model="openai:gpt-5.5"):
    agent = Agent(model, tools=Tools().functions())
    return agent.run_sync(question).output


if __name__ == "__main__":
    print(ask(" ".join(sys.argv[1:]) or "What is the latest release of Python?"))
