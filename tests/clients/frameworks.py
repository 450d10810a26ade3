"""LangChain and pydantic-ai, whose agent loops must end."""

from judge import MODEL, PROMPT, Grade, expect_grade, search
from langchain_anthropic import ChatAnthropic
from langchain_openai import ChatOpenAI
from pydantic_ai import Agent


def langchain() -> None:
    chat = ChatOpenAI(model=MODEL)
    claude = ChatAnthropic(model_name=MODEL, timeout=None, stop=None)
    for judge in [
        chat.with_structured_output(Grade),
        chat.with_structured_output(Grade, method="function_calling"),
        ChatOpenAI(model=MODEL, use_responses_api=True).with_structured_output(Grade),
        claude.with_structured_output(Grade),
    ]:
        expect_grade(judge.invoke(PROMPT))
        expect_grade(list(judge.stream(PROMPT))[-1])


def pydantic_ai() -> None:
    for provider in ["openai", "openai-chat", "anthropic", "google"]:
        agent = Agent(f"{provider}:{MODEL}", output_type=Grade, tools=[search])
        expect_grade(agent.run_sync(PROMPT).output)
        expect_grade(agent.run_stream_sync(PROMPT).get_output())


if __name__ == "__main__":
    langchain()
    pydantic_ai()
