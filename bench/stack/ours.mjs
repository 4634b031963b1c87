import { join } from "node:path";
import { pathToFileURL } from "node:url";

const SECRET = /sk-[\w-]{16,}/g;

/** Holds back the last word of the stream, which may yet turn out to be a key. */
const redactor = {
  name: "redactor",
  hooks: {
    "model-text": ({ text, isFinal }) => {
      const end = isFinal ? text.length : text.lastIndexOf(" ") + 1;
      return {
        text: text.slice(0, end).replace(SECRET, "[redacted]") + text.slice(end),
        hold: text.length - end,
      };
    },
  },
};

const ours = (optionsIn) =>
  async function setup({ project, folder, url, protocol, model, workload, counts, runTool }) {
    const { createAgent } = await import(pathToFileURL(join(project, "packages/agent/dist/index.js")));
    const agent = await createAgent({
      model: `${protocol === "messages" ? "anthropic" : "openai"}/${model}`,
      baseUrl: `${url}/v1`,
      apiKey: "none",
      maxInputTokens: 1e6,
      tools: workload.tools.map((tool) => ({
        ...tool,
        input_schema: workload.schema,
        defaultRiskLevel: "low",
        execute: runTool,
      })),
      ...optionsIn(folder),
    });
    return async (index) => {
      const [conversationId, userId] = [`c${index}`, `u${index}`];
      const messages = workload.history.map(({ role, text, image }) => ({
        role,
        content: [
          { type: "text", text },
          ...(image
            ? [{ type: "image", source: { type: "base64", media_type: "image/png", data: image } }]
            : []),
        ],
      }));
      await agent.conversations.create({ id: conversationId, userId, messages });
      return async (prompt) => {
        for await (const event of agent.send({ conversationId, userId, prompt })) {
          if (event.type === "text_delta") counts.characters += event.text.length;
        }
      };
    };
  };

export const OURS = {
  "ours-memory": ours(() => ({})),
  "ours-uncontained": ours(() => ({ containStrayErrors: false })),
  "ours-sqlite": ours((folder) => ({ store: join(folder, "agent.db") })),
  "ours-redactor": ours(() => ({ plugins: [redactor] })),
};
