"""Gemini's Interactions API. Needs `pip install google-genai` and GEMINI_API_KEY."""

import sys

from google import genai

from websearch.tools import BlockingTools

MAX_TURNS = 10


def ask(question, model="gemini-flash-latest"):
    client, tools = genai.Client(), BlockingTools()
    schemas = tools.schemas("gemini-interactions")
    turn = {"input": question}
    for _ in range(MAX_TURNS):
        interaction = client.interactions.create(model=model, tools=schemas, **turn)
        calls = [step for step in interaction.steps if step.type == "function_call"]
        if not calls:
            return interaction.output_text
        results = [tools.respond(call) for call in calls]
        turn = {"input": results, "previous_interaction_id": interaction.id}
    raise RuntimeError(f"No answer after {MAX_TURNS} turns.")


if __name__ == "__main__":
    print(ask(" ".join(sys.argv[1:]) or "What is the latest release of Python?"))
