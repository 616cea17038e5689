"""The OpenAI Agents SDK. Needs `pip install openai-agents` and OPENAI_API_KEY."""

import sys

from agents import Agent, Runner, function_tool

from websearch.tools import Tools


def ask(question, model="gpt-5.5"):
    tools = [function_tool(function) for function in Tools().functions()]
    agent = Agent(name="Researcher", model=model, tools=tools)
    return Runner.run_sync(agent, question).final_output


if __name__ == "__main__":
    print(ask(" ".join(sys.argv[1:]) or "What is the latest release of Python?"))
