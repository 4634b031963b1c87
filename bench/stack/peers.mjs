// Each peer with its own model client and default settings, but for keeping the whole history, as we do.
import module from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const NO_COST = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };

/** The model and the history, as pi's packages take them. */
function piTerms({ url, protocol, model: id, workload }) {
  const api = protocol === "messages" ? "anthropic-messages" : "openai-completions";
  const baseUrl = protocol === "messages" ? url : `${url}/v1`;
  const limits = { contextWindow: 1e6, maxTokens: 4_096 };
  const model = {
    id,
    name: id,
    api,
    provider: "local",
    baseUrl,
    reasoning: false,
    input: ["text"],
    cost: NO_COST,
    ...limits,
  };
  const reply = {
    api,
    provider: "local",
    model: id,
    stopReason: "stop",
    usage: { ...NO_COST, totalTokens: 0, cost: NO_COST },
  };
  const history = () =>
    workload.history.map(({ role, text }) => ({
      role,
      content: [{ type: "text", text }],
      timestamp: 0,
      ...(role === "assistant" && reply),
    }));
  return { api, model, history };
}

async function pi(setup) {
  const { workload, onText, runTool } = setup;
  const { api, model, history } = piTerms(setup);
  const { Agent } = await import("@earendil-works/pi-agent-core");
  const { streamSimple } = await import(`@earendil-works/pi-ai/api/${api}`);
  const tools = workload.tools.map((tool) => ({
    ...tool,
    label: tool.name,
    parameters: workload.schema,
    execute: async () => ({ content: [{ type: "text", text: runTool() }], details: {} }),
  }));
  const open = (index) => {
    const agent = new Agent({
      initialState: { systemPrompt: "", model, tools, messages: history() },
      streamFn: (chosen, context, options) => streamSimple(chosen, context, { ...options, apiKey: "none" }),
    });
    agent.subscribe(({ assistantMessageEvent: event }) => {
      if (event?.type === "text_delta") onText(index, event.delta);
    });
    return (prompt) => agent.prompt(prompt);
  };
  return { open };
}

async function piDurable(setup) {
  const { folder, workload, onText, runTool, showEveryMs } = setup;
  const { api, model, history } = piTerms(setup);
  const { BACKGROUND_CONTEXT: context } = await import("@earendil-works/chord/context");
  const { createRegistry, defineExtension, defineTool, Harness } = await import("@earendil-works/pi-durable");
  const { openNodeSqliteStorage } = await import("@earendil-works/pi-durable/storage/sqlite/node");
  // It needs the version of pi-ai that it was installed with.
  const own = pathToFileURL(
    module.findPackageJSON("@earendil-works/pi-ai", import.meta.resolve("@earendil-works/pi-durable")),
  );
  const { createModels, createProvider } = await import(new URL("dist/models.js", own));
  const { envApiKeyAuth } = await import(new URL("dist/auth/helpers.js", own));
  process.env.BENCH_KEY = "none";
  const models = createModels();
  const auth = { apiKey: envApiKeyAuth("Key", ["BENCH_KEY"]) };
  models.setProvider(
    createProvider({
      id: "local",
      auth,
      models: [model],
      api: await import(new URL(`dist/api/${api}.js`, own)),
    }),
  );

  const registry = createRegistry();
  const execute = async () => ({ output: [{ type: "text", text: runTool() }] });
  const tools = workload.tools.map((tool) => defineTool({ ...tool, parameters: workload.schema, execute }));
  registry.install(defineExtension({ name: "lookups", tools }));
  const harness = await Harness.open(
    await openNodeSqliteStorage(join(folder, "agent.db")),
    { models, registry, ...(showEveryMs && { settings: { progress: { partialIntervalMs: showEveryMs } } }) },
    context,
  );

  const open = async (index) => {
    const agent = { model: { provider: "local", modelId: model.id } };
    const conversation = await harness.createConversation(
      { ownership: { kind: "ownerless" }, agent },
      context,
    );
    await conversation.commit(async (tx) => {
      for (const message of history())
        await tx.appendEntry(conversation.id, { kind: `pi.${message.role}`, model: [message] });
    }, context);
    // Its stream is a view of its state, which has the reply so far and then the whole of it.
    const watch = await conversation.watch(context);
    const seen = new Set(watch.value.entries.map(({ id }) => id));
    let shown = 0;
    const show = (message) => {
      const text = message?.content[0]?.text ?? "";
      if (text.length > shown) onText(index, text.slice(shown));
      shown = Math.max(shown, text.length);
    };
    watch.start(async ({ value }) => {
      for (const { id, kind, model: messages } of value?.entries ?? []) {
        if (kind === "pi.assistant" && !seen.has(id)) {
          show(messages[0]);
          shown = 0;
        }
        seen.add(id);
      }
      show(value?.docs["pi.live"]?.generation?.message);
    });
    return async (content) => (await conversation.submit({ type: "input", content }, context)).wait(context);
  };
  return { open };
}

async function langgraph({ folder, url, protocol, model, workload, onText, runTool }) {
  const { createAgent, tool } = await import("langchain");
  const { SqliteSaver } = await import("@langchain/langgraph-checkpoint-sqlite");
  const client =
    protocol === "messages"
      ? new (await import("@langchain/anthropic")).ChatAnthropic({
          model,
          apiKey: "none",
          anthropicApiUrl: url,
        })
      : new (await import("@langchain/openai")).ChatOpenAI({
          model,
          apiKey: "none",
          useResponsesApi: false,
          configuration: { baseURL: `${url}/v1` },
        });
  const agent = createAgent({
    model: client,
    tools: workload.tools.map((spec) => tool(runTool, { ...spec, schema: workload.schema })),
    checkpointer: SqliteSaver.fromConnString(join(folder, "agent.db")),
  });
  const open = (index) => {
    // The history goes in with the first turn, which is not measured.
    const past = workload.history.map(({ role, text }) => ({
      role,
      content: text,
    }));
    return async (content) => {
      const messages = [...past.splice(0), { role: "user", content }];
      const stream = await agent.stream(
        { messages },
        { configurable: { thread_id: `c${index}` }, streamMode: "messages" },
      );
      for await (const [message] of stream)
        if (message.type === "ai" && message.text) onText(index, message.text);
    };
  };
  return { open };
}

async function mastra({ folder, url, protocol, model, workload, onText, runTool }) {
  const { Agent } = await import("@mastra/core/agent");
  const { createTool } = await import("@mastra/core/tools");
  const { LibSQLStore } = await import("@mastra/libsql");
  const { Memory } = await import("@mastra/memory");
  const endpoint = { baseURL: `${url}/v1`, apiKey: "none" };
  const client =
    protocol === "messages"
      ? (await import("@ai-sdk/anthropic")).createAnthropic(endpoint)
      : (await import("@ai-sdk/openai-compatible")).createOpenAICompatible({ name: "local", ...endpoint });
  const tools = workload.tools.map(({ name, description }) => [
    name,
    createTool({ id: name, description, inputSchema: workload.schema, execute: async () => runTool() }),
  ]);
  const storage = new LibSQLStore({ id: "bench", url: pathToFileURL(join(folder, "agent.db")).href });
  const memory = new Memory({ storage, options: { lastMessages: 10_000 } });
  const agent = new Agent({
    id: "bench",
    name: "bench",
    instructions: "Help.",
    model: client(model),
    tools: Object.fromEntries(tools),
    memory,
  });
  const open = (index) => {
    const past = workload.history.map(({ role, text }) => ({
      role,
      content: [{ type: "text", text }],
    }));
    return async (content) => {
      const options = { memory: { thread: `c${index}`, resource: `u${index}` }, maxSteps: 10 };
      const { fullStream } = await agent.stream([...past.splice(0), { role: "user", content }], options);
      for await (const part of fullStream) if (part.type === "text-delta") onText(index, part.payload.text);
    };
  };
  return { open };
}

export const PEERS = { pi, "pi-durable": piDurable, langgraph, mastra };
