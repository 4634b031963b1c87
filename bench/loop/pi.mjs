import assert from "node:assert/strict";
import {
  ARGS,
  ARGS_JSON,
  chain,
  counts,
  DELTAS,
  makeHistory,
  nextCall,
  PROMPT,
  REPLY,
  runTool,
  SYSTEM,
  TOOL,
} from "./workload.mjs";

export const PI = {
  imports: ["@earendil-works/pi-agent-core", "@earendil-works/pi-ai"],
  setup(n, size, { Agent }, { createAssistantMessageEventStream }) {
    const model = { id: "mock", name: "mock", api: "mock", provider: "mock", input: ["text"] };
    const usage = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0, totalTokens: 2, cost: { total: 0 } };
    const block = (text) => ({ type: "text", text });
    const toolCall = (id, args) => ({ type: "toolCall", id, name: TOOL.name, arguments: args });
    const assistant = (content, stopReason) => ({
      role: "assistant",
      content,
      stopReason,
      api: "mock",
      provider: "mock",
      model: "mock",
      usage,
      timestamp: 0,
    });
    const history = makeHistory(size, {
      user: (text) => ({ role: "user", content: [block(text)], timestamp: 0 }),
      assistant: (text) => assistant([block(text)], "stop"),
      call: (text, id) => assistant([block(text), toolCall(id, ARGS)], "toolUse"),
      result: (text, toolCallId) => ({
        role: "toolResult",
        toolCallId,
        toolName: TOOL.name,
        content: [block(text)],
        isError: false,
        timestamp: 0,
      }),
    });
    const tools = [
      {
        ...TOOL,
        label: TOOL.name,
        parameters: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
        execute: async () => ({ content: [block(await runTool())], details: {} }),
      },
    ];
    function streamFn(_model, { messages }) {
      const id = nextCall(messages, messages.at(-1).toolCallId);
      const out = createAssistantMessageEventStream();
      const partial = assistant([block("")], id ? "toolUse" : "stop");
      out.push({ type: "start", partial });
      out.push({ type: "text_start", contentIndex: 0, partial });
      for (const delta of DELTAS) {
        partial.content[0].text += delta;
        out.push({ type: "text_delta", contentIndex: 0, delta, partial });
      }
      out.push({ type: "text_end", contentIndex: 0, content: REPLY, partial });
      if (id) {
        partial.content.push(toolCall(id, JSON.parse(ARGS_JSON)));
        out.push({ type: "toolcall_start", contentIndex: 1, partial });
        out.push({ type: "toolcall_end", contentIndex: 1, toolCall: partial.content[1], partial });
      }
      out.push({ type: "done", reason: partial.stopReason, message: partial });
      return out;
    }
    const [before, after, afterTool] = ["before", "after", "afterTool"].map((point) => chain(n, point));
    const hooks = n
      ? {
          transformContext: async (m) => {
            await before(m);
            return m;
          },
          afterToolCall: afterTool,
        }
      : {};
    return async () => {
      const agent = new Agent({
        initialState: { systemPrompt: SYSTEM, model, tools, messages: history },
        streamFn,
        ...hooks,
      });
      agent.subscribe((event) => {
        if (event.assistantMessageEvent?.type === "text_delta") {
          counts.delta++;
        } else if (n && event.type === "message_end" && event.message.role === "assistant") {
          return after(event);
        }
      });
      await agent.prompt(PROMPT);
      assert.ifError(agent.state.errorMessage);
    };
  },
};
