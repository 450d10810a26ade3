"""The providers' own Python clients, each with a format and a tool, whole and streamed."""

import asyncio

import anthropic
import ollama
import openai
from anthropic.types import MessageParam, ToolParam, ToolUseBlock
from google import genai
from google.genai import interactions, types
from judge import MODEL, PROMPT, Grade, expect_grade, expect_grade_text
from openai.types.chat import ChatCompletionMessageParam


def openai_chat() -> None:
    chat = openai.OpenAI().chat.completions
    messages: list[ChatCompletionMessageParam] = [{"role": "user", "content": PROMPT}]
    tools = [openai.pydantic_function_tool(Grade)]

    whole = chat.parse(model=MODEL, messages=messages, response_format=Grade, logprobs=True)
    expect_grade(whole.choices[0].message.parsed)
    with chat.stream(model=MODEL, messages=messages, response_format=Grade) as stream:
        expect_grade(stream.get_final_completion().choices[0].message.parsed)

    with chat.stream(model=MODEL, messages=messages, tools=tools) as tool_stream:
        streamed = tool_stream.get_final_completion()
    for completion in [streamed, chat.parse(model=MODEL, messages=messages, tools=tools)]:
        [call] = completion.choices[0].message.tool_calls or []
        expect_grade(call.function.parsed_arguments)


def openai_responses() -> None:
    responses = openai.OpenAI().responses
    expect_grade(responses.parse(model=MODEL, input=PROMPT, text_format=Grade).output_parsed)
    with responses.stream(model=MODEL, input=PROMPT, text_format=Grade) as stream:
        expect_grade(stream.get_final_response().output_parsed)

    tools = [openai.pydantic_function_tool(Grade)]
    with responses.stream(model=MODEL, input=PROMPT, tools=tools) as tool_stream:
        streamed = tool_stream.get_final_response()
    for response in [streamed, responses.parse(model=MODEL, input=PROMPT, tools=tools)]:
        [call] = response.output
        assert call.type == "function_call"
        expect_grade(call.parsed_arguments)


def openai_embeddings() -> None:
    embedded = openai.OpenAI().embeddings.create(model=MODEL, input=["a", "b"], dimensions=2)
    assert [item.embedding for item in embedded.data] == [[1, 0], [1, 0]]


async def openai_at_once() -> None:
    async with openai.AsyncOpenAI() as client:
        calls = [client.responses.parse(model=MODEL, input=PROMPT, text_format=Grade) for _ in range(16)]
        for response in await asyncio.gather(*calls):
            expect_grade(response.output_parsed)


def anthropic_messages() -> None:
    client = anthropic.Anthropic().messages
    messages: list[MessageParam] = [{"role": "user", "content": PROMPT}]

    whole = client.parse(model=MODEL, max_tokens=500, messages=messages, output_format=Grade)
    expect_grade(whole.parsed_output)
    with client.stream(model=MODEL, max_tokens=500, messages=messages, output_format=Grade) as stream:
        expect_grade(stream.get_final_message().parsed_output)

    tools: list[ToolParam] = [{"name": "Grade", "input_schema": Grade.model_json_schema()}]
    called = client.create(model=MODEL, max_tokens=500, messages=messages, tools=tools)
    with client.stream(model=MODEL, max_tokens=500, messages=messages, tools=tools) as tool_stream:
        streamed = tool_stream.get_final_message()
    for block in [called.content[0], streamed.content[0]]:
        assert isinstance(block, ToolUseBlock)
        Grade.model_validate(block.input)


def gemini() -> None:
    client = genai.Client()
    models = client.models
    config = types.GenerateContentConfig(response_mime_type="application/json", response_schema=Grade)
    expect_grade(models.generate_content(model=MODEL, contents=PROMPT, config=config).parsed)
    chunks = models.generate_content_stream(model=MODEL, contents=PROMPT, config=config)
    expect_grade_text("".join(chunk.text or "" for chunk in chunks))

    tool = types.FunctionDeclaration(name="Grade", parameters_json_schema=Grade.model_json_schema())
    config = types.GenerateContentConfig(tools=[types.Tool(function_declarations=[tool])])
    [streamed] = models.generate_content_stream(model=MODEL, contents=PROMPT, config=config)
    whole = models.generate_content(model=MODEL, contents=PROMPT, config=config)
    for response in [streamed, whole]:
        [call] = response.function_calls or []
        Grade.model_validate(call.args)


def gemini_interactions() -> None:
    client = genai.Client()
    text_format: interactions.TextResponseFormatParam = {
        "type": "text",
        "mime_type": "application/json",
        "schema_": Grade.model_json_schema(),
    }
    whole = client.interactions.create(model=MODEL, input=PROMPT, response_format=text_format)
    assert isinstance(whole, interactions.Interaction)
    expect_grade_text(whole.output_text)

    tool: interactions.FunctionParam = {"type": "function", "name": "Grade", "parameters": Grade.model_json_schema()}
    events = client.interactions.create(model=MODEL, input=PROMPT, tools=[tool], stream=True)
    [delta] = [event.delta for event in events if isinstance(event, interactions.StepDelta)]
    assert isinstance(delta, interactions.ArgumentsDelta)
    expect_grade_text(delta.arguments)


def ollama_chat() -> None:
    messages = [{"role": "user", "content": PROMPT}]
    schema = Grade.model_json_schema()
    expect_grade_text(ollama.chat(MODEL, messages, format=schema).message.content)
    chunks = ollama.chat(MODEL, messages, format=schema, stream=True)
    expect_grade_text("".join(chunk.message.content or "" for chunk in chunks))
    expect_grade_text(ollama.generate(MODEL, PROMPT, format=schema).response)

    tool = {"type": "function", "function": {"name": "Grade", "parameters": schema}}
    [call] = ollama.chat(MODEL, messages, tools=[tool]).message.tool_calls or []
    Grade.model_validate(call.function.arguments)


if __name__ == "__main__":
    openai_chat()
    openai_responses()
    openai_embeddings()
    asyncio.run(openai_at_once())
    anthropic_messages()
    gemini()
    gemini_interactions()
    ollama_chat()
