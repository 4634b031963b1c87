import assert from "node:assert/strict";
import {
  ARGS_JSON,
  counts,
  DELTAS,
  hook,
  makeHistory,
  nextCall,
  PROMPT,
  REPLY,
  runTool,
  SYSTEM,
  TOOL,
  times,
} from "./workload.mjs";

const text = (value) => ({ type: "text", text: value });
const call = (id) => ({ type: "tool_use", id, name: TOOL.name, input: JSON.parse(ARGS_JSON) });

export const format = {
  user: (value) => ({ role: "user", content: [text(value)] }),
  assistant: (value) => ({ role: "assistant", content: [text(value)] }),
  call: (value, id) => ({ role: "assistant", content: [text(value), call(id)] }),
  result: (content, id) => ({ role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] }),
};

const provider = {
  name: "mock",
  model: "mock",
  async sendMessage(messages, { onEvent }) {
    const id = nextCall(messages, messages.at(-1).content[0].tool_use_id);
    for (const delta of DELTAS) onEvent({ type: "text_delta", text: delta });
    const content = id ? [text(REPLY), call(id)] : [text(REPLY)];
    return {
      content,
      model: "mock",
      stopReason: id ? "tool_use" : "end_turn",
      usage: { inputTokens: 1, outputTokens: 1 },
    };
  },
};

function optionsFor(hooks) {
  const input_schema = { type: "object", properties: { query: { type: "string" } }, required: ["query"] };
  return {
    profiles: { main: { provider, maxInputTokens: 1_000_000 } },
    systemPrompt: SYSTEM,
    tools: [{ ...TOOL, input_schema, defaultRiskLevel: "low", execute: runTool }],
    plugins: times(hooks, (index) => ({
      name: `p${index}`,
      hooks: {
        "pre-model-call": hook("before"),
        "post-model-call": hook("after"),
        "post-tool-use": hook("afterTool"),
      },
    })),
  };
}

/** The history in the runtime's own form, as each peer has its own, and a function that runs a turn on it. */
async function prepare(runtime, size) {
  runtime.subscribe((event) => {
    if (event.type === "text_delta") counts.delta++;
  });
  const { id } = await runtime.conversations.create({ messages: makeHistory(size, format) });
  const messages = await runtime.conversations.history(id);
  const send = async (conversationId) =>
    assert.ifError((await runtime.send({ conversationId, prompt: PROMPT }).result).error);
  return { messages, send };
}

const built = (name) => new URL(`../../packages/${name}/dist/index.js`, import.meta.url).href;

// Creating the conversation and deleting it are timed too.
export const OURS = {
  imports: [built("runtime")],
  async setup(hooks, size, { createRuntime }) {
    const runtime = await createRuntime(optionsFor(hooks));
    const { messages, send } = await prepare(runtime, size);
    return async () => {
      const { id } = await runtime.conversations.create({ messages });
      await send(id);
      await runtime.conversations.delete(id);
    };
  },
};
