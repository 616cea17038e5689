"""LangChain. Needs `pip install "langchain[openai]"` and OPENAI_API_KEY."""

import sys

from langchain.agents import create_agent
from langchain.tools import tool

from websearch.tools import BlockingTools


def ask(question, model="openai:gpt-5.5"):
    tools = [tool(function, parse_docstring=True) for function in BlockingTools().functions()]
    state = create_agent(model, tools).invoke({"messages": [question]})
    return state["messages"][-1].text


if __name__ == "__main__":
    print(ask(" ".join(sys.argv[1:]) or "What is the latest release of Python?"))
