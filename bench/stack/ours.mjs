import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** The redactor holds back all but one digit of a card number. */
export const HELD_LENGTH = 15;

/** A streaming redactor, a gate and a prompt editor. Each is critical, so none is skipped if it fails. */
const PLUGINS = {
  redactor: [
    "model-text",
    String.raw`(ctx) => ({ text: ctx.text.replace(/\d{16}/g, "[card]"), hold: ${HELD_LENGTH} })`,
  ],
  gate: [
    "pre-tool-use",
    (ctx) => {
      if (ctx.call.name === "drop") throw new Error("Nothing may be dropped.");
    },
  ],
  style: ["pre-model-call", () => ({ systemPrompt: "Be brief." })],
};

function writePlugins(workspace) {
  for (const [name, [hook, code]] of Object.entries(PLUGINS)) {
    const folder = join(workspace, "plugins", name);
    mkdirSync(join(folder, "hooks"), { recursive: true });
    writeFileSync(join(folder, "hooks", `${hook}.js`), `export default ${code};`);
    writeFileSync(join(folder, "package.json"), JSON.stringify({ name, type: "module", critical: true }));
  }
  return workspace;
}

const ours = ({ isDurable, hasPlugins }) =>
  async function setup({ project, folder, url, protocol, model, workload, onText, onRecall, runTool }) {
    const load = (name) => import(pathToFileURL(join(project, "packages", name, "dist/index.js")));
    const memory = (await load("plugin-memory")).default();
    const loaded = hasPlugins && (await (await load("loader")).loadPlugins(writePlugins(folder)));
    if (loaded && loaded.plugins.length !== Object.keys(PLUGINS).length)
      throw new Error("A plugin did not load.");
    const agent = await (await load("agent")).createAgent({
      model: `${protocol === "messages" ? "anthropic" : "openai"}/${model}`,
      baseUrl: `${url}/v1`,
      apiKey: "none",
      maxInputTokens: 1e6,
      plugins: [memory, ...(loaded ? loaded.plugins : [])],
      tools: workload.tools.map((tool) => ({
        ...tool,
        input_schema: workload.schema,
        defaultRiskLevel: "low",
        execute: runTool,
      })),
      ...(isDurable && { store: join(folder, "agent.db") }),
    });

    async function open(index) {
      const [conversationId, userId] = [`c${index}`, `u${index}`];
      const messages = workload.history.map(({ role, text }) => ({
        role,
        content: [{ type: "text", text }],
      }));
      await agent.conversations.create({ id: conversationId, userId, messages });
      if (workload.memories.length > 0) await memory.import(userId, workload.memories);
      return async (prompt) => {
        for await (const event of agent.send({ conversationId, userId, prompt })) {
          if (event.type === "text_delta") onText(index, event.text);
          else if (event.detail?.type === "memory_recalled") onRecall();
        }
      };
    }

    async function serve() {
      const authenticate = ({ headers }) => headers.get("X-User");
      return (await (await load("server")).serve({ runtime: agent, port: 0, authenticate })).url;
    }
    return { open, serve };
  };

export const OURS = {
  "ours-sqlite": ours({ isDurable: true }),
  "ours-plugins": ours({ isDurable: true, hasPlugins: true }),
  "ours-memory": ours({}),
};
