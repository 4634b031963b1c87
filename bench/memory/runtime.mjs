import memory from "../../packages/plugin-memory/dist/index.js";
import { createRuntime } from "../../packages/runtime/dist/index.js";
import { sqliteStore } from "../../packages/store-sql/dist/index.js";

export async function startRuntime(path, { withMemory = true, reply = () => "Noted.", options } = {}) {
  const provider = {
    name: "instant",
    model: "instant",
    sendMessage: async () => ({
      content: [{ type: "text", text: reply() }],
      model: "instant",
      stopReason: "end_turn",
      usage: { inputTokens: 1, outputTokens: 1 },
    }),
  };
  const [plugin, store] = [memory(options), sqliteStore(path)];
  const profiles = { main: { provider, maxInputTokens: 100_000_000 } };
  const runtime = await createRuntime({ profiles, store, plugins: withMemory ? [plugin] : [] });
  return { runtime, plugin, store };
}
