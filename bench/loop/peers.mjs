// Each `setup(hookCount, historySize, ...modules)` gives a function that runs one turn.
import assert from "node:assert/strict";
import {
  ARGS,
  ARGS_JSON,
  chain,
  counts,
  DELTAS,
  hook,
  makeHistory,
  nextCall,
  PROMPT,
  REPLY,
  runTool,
  STEPS,
  SYSTEM,
  TOOL,
  times,
} from "./workload.mjs";

const aiSdkFormat = {
  user: (text) => ({ role: "user", content: [{ type: "text", text }] }),
  assistant: (text) => ({ role: "assistant", content: [{ type: "text", text }] }),
  call: (text, toolCallId) => ({
    role: "assistant",
    content: [
      { type: "text", text },
      { type: "tool-call", toolCallId, toolName: TOOL.name, input: ARGS },
    ],
  }),
  result: (value, toolCallId) => ({
    role: "tool",
    content: [{ type: "tool-result", toolCallId, toolName: TOOL.name, output: { type: "text", value } }],
  }),
};

const aiSdkModel = {
  specificationVersion: "v4",
  provider: "mock",
  modelId: "mock",
  supportedUrls: {},
  async doStream({ prompt }) {
    const id = nextCall(prompt, prompt.at(-1).content.at(-1).toolCallId);
    const stream = new ReadableStream({
      start(out) {
        out.enqueue({ type: "stream-start", warnings: [] });
        out.enqueue({ type: "text-start", id: "t" });
        for (const delta of DELTAS) out.enqueue({ type: "text-delta", id: "t", delta });
        out.enqueue({ type: "text-end", id: "t" });
        if (id) out.enqueue({ type: "tool-call", toolCallId: id, toolName: TOOL.name, input: ARGS_JSON });
        out.enqueue({
          type: "finish",
          finishReason: { unified: id ? "tool-calls" : "stop" },
          usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
        });
        out.close();
      },
    });
    return { stream };
  },
};

const langchain = (middlewareHooks) => ({
  imports: ["langchain", "@langchain/core/language_models/chat_models", "@langchain/core/outputs", "zod"],
  setup(n, size, lc, { BaseChatModel }, { ChatGenerationChunk }, { z }) {
    class Mock extends BaseChatModel {
      _llmType() {
        return "mock";
      }
      bindTools() {
        return this;
      }
      _generate() {
        throw new Error("expected a streaming call");
      }
      async *_streamResponseChunks(messages, _options, run) {
        const id = nextCall(messages, messages.at(-1).tool_call_id);
        const parts = DELTAS.map((content) => ({ content }));
        if (id) {
          parts.push({ content: "", tool_call_chunks: [{ id, index: 0, name: TOOL.name, args: ARGS_JSON }] });
        }
        for (const part of parts) {
          const chunk = new ChatGenerationChunk({ text: part.content, message: new lc.AIMessageChunk(part) });
          yield chunk;
          await run?.handleLLMNewToken(part.content, undefined, undefined, undefined, undefined, { chunk });
        }
      }
    }
    const history = makeHistory(size, {
      user: (text) => new lc.HumanMessage(text),
      assistant: (text) => new lc.AIMessage(text),
      call: (content, id) => new lc.AIMessage({ content, tool_calls: [{ id, name: TOOL.name, args: ARGS }] }),
      result: (content, id) => new lc.ToolMessage({ content, tool_call_id: id }),
    });
    const agent = lc.createAgent({
      model: new Mock({}),
      systemPrompt: SYSTEM,
      tools: [
        lc.tool((_, config) => runTool(config.toolCall.id), {
          ...TOOL,
          schema: z.object({ query: z.string() }),
        }),
      ],
      middleware: times(n, (i) =>
        lc.createMiddleware({
          name: `m${i}`,
          ...middlewareHooks,
          async wrapToolCall(request, next) {
            const result = await next(request);
            counts.afterTool++;
            return result;
          },
        }),
      ),
    });
    return async () => {
      const messages = [...history, new lc.HumanMessage(PROMPT)];
      for await (const [message] of await agent.stream(
        { messages },
        { streamMode: "messages", recursionLimit: 1000 },
      )) {
        if (message.type === "ai" && message.content) counts.delta++;
      }
    };
  },
});

export const PEERS = {
  pi: {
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
          execute: async (id) => ({ content: [block(await runTool(id))], details: {} }),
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
  },

  strands: {
    imports: ["@strands-agents/sdk", "zod"],
    setup(n, size, sdk, { z }) {
      class Mock extends sdk.Model {
        updateConfig() {}
        getConfig() {
          return { modelId: "mock" };
        }
        async *stream(messages) {
          const id = nextCall(messages, messages.at(-1).content[0].toolUseId);
          yield { type: "modelMessageStartEvent", role: "assistant" };
          yield { type: "modelContentBlockStartEvent" };
          for (const text of DELTAS) {
            yield { type: "modelContentBlockDeltaEvent", delta: { type: "textDelta", text } };
          }
          yield { type: "modelContentBlockStopEvent" };
          if (id) {
            yield {
              type: "modelContentBlockStartEvent",
              start: { type: "toolUseStart", name: TOOL.name, toolUseId: id },
            };
            yield {
              type: "modelContentBlockDeltaEvent",
              delta: { type: "toolUseInputDelta", input: ARGS_JSON },
            };
            yield { type: "modelContentBlockStopEvent" };
          }
          yield { type: "modelMessageStopEvent", stopReason: id ? "toolUse" : "endTurn" };
          yield { type: "modelMetadataEvent", usage: { inputTokens: 1, outputTokens: 1, totalTokens: 2 } };
        }
      }
      const message = (role, ...content) => sdk.Message.fromMessageData({ role, content });
      const history = makeHistory(size, {
        user: (text) => message("user", { text }),
        assistant: (text) => message("assistant", { text }),
        call: (text, toolUseId) =>
          message("assistant", { text }, { toolUse: { toolUseId, name: TOOL.name, input: ARGS } }),
        result: (text, toolUseId) =>
          message("user", { toolResult: { toolUseId, status: "success", content: [{ text }] } }),
      });
      const model = new Mock();
      const tools = [
        sdk.tool({
          ...TOOL,
          inputSchema: z.object({ query: z.string() }),
          callback: (_, context) => runTool(context.toolUse.toolUseId),
        }),
      ];
      return async () => {
        const agent = new sdk.Agent({
          model,
          tools,
          systemPrompt: SYSTEM,
          messages: [...history],
          printer: false,
          conversationManager: new sdk.NullConversationManager(), // the default one drops history
        });
        for (let i = 0; i < n; i++) {
          agent.addHook(sdk.BeforeModelCallEvent, hook("before"));
          agent.addHook(sdk.AfterModelCallEvent, hook("after"));
          agent.addHook(sdk.AfterToolCallEvent, hook("afterTool"));
        }
        for await (const update of agent.stream(PROMPT)) {
          if (update.event?.delta?.type === "textDelta") counts.delta++;
        }
      };
    },
  },

  ai: {
    imports: ["ai", "zod"],
    setup(n, size, ai, { z }) {
      const history = makeHistory(size, aiSdkFormat);
      const middleware = times(n, () => ({
        specificationVersion: "v4",
        transformParams: async ({ params }) => {
          counts.before++;
          return params;
        },
      }));
      const options = {
        model: n ? ai.wrapLanguageModel({ model: aiSdkModel, middleware }) : aiSdkModel,
        instructions: SYSTEM,
        tools: {
          [TOOL.name]: ai.tool({
            description: TOOL.description,
            inputSchema: z.object({ query: z.string() }),
            execute: (_, { toolCallId }) => runTool(toolCallId),
          }),
        },
        stopWhen: ai.isStepCount(STEPS * 2),
        telemetry: { isEnabled: false },
        ...(n && { onLanguageModelCallEnd: chain(n, "after"), onToolExecutionEnd: chain(n, "afterTool") }),
      };
      return async () => {
        const result = ai.streamText({ ...options, messages: [...history, aiSdkFormat.user(PROMPT)] });
        for await (const part of result.fullStream) if (part.type === "text-delta") counts.delta++;
      };
    },
  },

  openai: {
    imports: ["@openai/agents", "zod"],
    setup(n, size, sdk, { z }) {
      sdk.setTracingDisabled(true);
      sdk.setTraceProcessors([]);
      const user = (text) => ({ type: "message", role: "user", content: [{ type: "input_text", text }] });
      const assistant = (text) => ({
        type: "message",
        role: "assistant",
        status: "completed",
        content: [{ type: "output_text", text }],
      });
      const call = (text, callId) => [
        assistant(text),
        { type: "function_call", callId, name: TOOL.name, arguments: ARGS_JSON, status: "completed" },
      ];
      const result = (text, callId) => ({
        type: "function_call_result",
        callId,
        name: TOOL.name,
        status: "completed",
        output: { type: "text", text },
      });
      const history = makeHistory(size, { user, assistant, call, result });
      const [before, after] = [chain(n, "before"), chain(n, "after")];
      const model = {
        async *getStreamedResponse({ input }) {
          const id = nextCall(input, input.at(-1).callId);
          yield { type: "response_started" };
          for (const delta of DELTAS) yield { type: "output_text_delta", delta };
          const output = id ? call(REPLY, id) : [assistant(REPLY)];
          if (n) await after(output); // this SDK has no after-model hook
          const usage = { inputTokens: 1, outputTokens: 1, totalTokens: 2 };
          yield { type: "response_done", response: { id: `r-${id}`, usage, output } };
        },
      };
      const tools = [
        sdk.tool({
          ...TOOL,
          parameters: z.object({ query: z.string() }),
          execute: (_input, _context, { toolCall }) => runTool(toolCall.callId),
          outputGuardrails: times(n, (i) => ({
            name: `g${i}`,
            run: async () => {
              counts.afterTool++;
              return { behavior: { type: "allow" } };
            },
          })),
        }),
      ];
      const agent = new sdk.Agent({ name: "bench", instructions: SYSTEM, model, tools });
      const runner = new sdk.Runner({
        tracingDisabled: true,
        ...(n && {
          callModelInputFilter: async ({ modelData }) => {
            await before(modelData);
            return modelData;
          },
        }),
      });
      return async () => {
        const run = await runner.run(agent, [...history, user(PROMPT)], {
          stream: true,
          maxTurns: STEPS * 2,
        });
        for await (const event of run) if (event.data?.type === "output_text_delta") counts.delta++;
        await run.completed;
      };
    },
  },

  // wrapModelCall is its faster kind of hook: beforeModel and afterModel each add a graph node.
  langchain: langchain({
    async wrapModelCall(request, next) {
      counts.before++;
      const reply = await next(request);
      counts.after++;
      return reply;
    },
  }),

  mastra: {
    imports: ["@mastra/core/agent", "@mastra/core/tools", "zod"],
    setup(n, size, { Agent }, { createTool }, { z }) {
      const history = makeHistory(size, aiSdkFormat);
      const agent = new Agent({
        id: "bench",
        name: "bench",
        instructions: SYSTEM,
        model: aiSdkModel,
        tools: {
          [TOOL.name]: createTool({
            id: TOOL.name,
            description: TOOL.description,
            inputSchema: z.object({ query: z.string() }),
            execute: (_, context) => runTool(context.agent.toolCallId),
          }),
        },
        ...(n && {
          inputProcessors: times(n, (i) => ({ id: `in${i}`, processInputStep: hook("before") })),
          outputProcessors: times(n, (i) => ({
            id: `out${i}`,
            processOutputStep: async ({ messageList }) => {
              counts.after++;
              return messageList;
            },
          })),
          hooks: { afterToolCall: chain(n, "afterTool") },
        }),
      });
      return async () => {
        const result = await agent.stream([...history, aiSdkFormat.user(PROMPT)], { maxSteps: STEPS * 2 });
        for await (const part of result.fullStream) if (part.type === "text-delta") counts.delta++;
      };
    },
  },
};
