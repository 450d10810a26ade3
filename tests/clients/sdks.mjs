// OpenAI's Node client and the AI SDK, each with a format and a tool, whole and streamed.

import assert from "node:assert/strict";
import { anthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import { generateText, Output, stepCountIs, streamText, tool } from "ai";
import OpenAI from "openai";
import { zodFunction, zodResponseFormat, zodTextFormat } from "openai/helpers/zod";
import { z } from "zod";

// It warns of each model that it does not know.
globalThis.AI_SDK_LOG_WARNINGS = false;

const model = "small";
const prompt = "Is 2 + 2 = 4?";
const Grade = z.object({
  claims: z.array(z.object({ text: z.string(), reason: z.string(), supported: z.boolean() })),
  reasoning: z.string(),
  grade: z.enum(["pass", "fail"]),
});

async function openaiClient() {
  const { chat, responses } = new OpenAI();
  /** @type {OpenAI.ChatCompletionMessageParam[]} */
  const messages = [{ role: "user", content: prompt }];

  const withFormat = { model, messages, response_format: zodResponseFormat(Grade, "Grade") };
  Grade.parse((await chat.completions.parse(withFormat)).choices[0].message.parsed);
  const stream = chat.completions.stream(withFormat);
  Grade.parse((await stream.finalChatCompletion()).choices[0].message.parsed);

  const withTool = { model, messages, tools: [zodFunction({ name: "Grade", parameters: Grade })] };
  const whole = await chat.completions.parse(withTool);
  const streamed = await chat.completions.stream(withTool).finalChatCompletion();
  for (const completion of [whole, streamed]) {
    Grade.parse(completion.choices[0].message.tool_calls?.[0].function.parsed_arguments);
  }

  const request = { model, input: prompt, text: { format: zodTextFormat(Grade, "Grade") } };
  Grade.parse((await responses.parse(request)).output_parsed);
  Grade.parse((await responses.stream(request).finalResponse()).output_parsed);
}

/** @param {import("ai").LanguageModel} model */
async function aiSdk(model) {
  const withFormat = { model, prompt, output: Output.object({ schema: Grade }) };
  Grade.parse((await generateText(withFormat)).output);
  Grade.parse(await streamText(withFormat).output);

  // The agent calls its tool once, and then answers in words.
  const tools = { grade: tool({ inputSchema: Grade, execute: async () => "noted" }) };
  const agent = { model, prompt, tools, stopWhen: stepCountIs(10) };
  for (const steps of [(await generateText(agent)).steps, await streamText(agent).steps]) {
    assert.deepEqual(
      steps.map((step) => step.finishReason),
      ["tool-calls", "stop"],
    );
    Grade.parse(steps[0].toolResults[0].input);
  }
}

await openaiClient();
for (const provider of [openai.responses, openai.chat, anthropic]) {
  await aiSdk(provider(model));
}
