export function scaffoldTool(name: string): string {
  return `${name.replaceAll("-", "_")}_count_words`;
}

/** The files of a new plugin, other than its manifest, by path. */
export function scaffoldFiles(name: string): Record<string, string> {
  const tool = scaffoldTool(name);
  return {
    ".gitignore": "node_modules/\ndata/\n.disabled\n",
    "config.json": '{\n  "instruction": "Keep your answers short."\n}\n',

    "tsconfig.json": `{
  "compilerOptions": {
    "target": "ES2023",
    "module": "NodeNext",
    "strict": true,
    "skipLibCheck": true,
    "noEmit": true
  }
}
`,

    "README.md": `# ${name}

| To | Run |
|---|---|
| Test it | \`npm test\` |
| Check it alone | \`vellum-agent plugin check .\` |
| Try it, reloading as you edit | \`vellum-agent chat --plugin . --watch\` |
| Record a conversation to test against | \`vellum-agent chat --plugin . --record test/NAME.tape\` |

Each file in hooks/ is named after its hook, and each file in tools/ is one tool. There is no build step.

Other people run it in a sandbox, so list the hosts, paths and variables that it needs under "permissions" in package.json.
`,

    "hooks/_settings.ts": `// A name that starts with "_" marks a helper, which the plugin's files share.
export const settings = { instruction: "" };
`,

    "hooks/init.ts": `import type { InitContext } from "@vellumai/plugin-api";
import { settings } from "./_settings.js";

export default function init(ctx: InitContext): void {
  Object.assign(settings, ctx.config);
}
`,

    "hooks/pre-model-call.ts": `import type { PreModelCallContext } from "@vellumai/plugin-api";
import { settings } from "./_settings.js";

export default function preModelCall(ctx: PreModelCallContext): void {
  if (ctx.callSite !== "mainAgent") return;
  // The same text on every call keeps the model's prompt cache warm.
  ctx.systemPrompt = [ctx.systemPrompt, settings.instruction].filter(Boolean).join("\\n\\n");
}
`,

    "tools/count-words.ts": `import type { ToolDefinition } from "@vellumai/plugin-api";

export default {
  name: "${tool}",
  description: "Counts the words in a text.",
  input_schema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  defaultRiskLevel: "low",
  execute: ({ text }) => String(text.match(/\\S+/g)?.length ?? 0),
} satisfies ToolDefinition<{ text: string }>;
`,

    "test/plugin.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { loadPlugin } from "@vellumai/loader";
import { checkPlugin, replay, runHook, runTurn, toolCall } from "@vellumai/testing";

async function load() {
  const { plugin, problems } = await loadPlugin(fileURLToPath(new URL("..", import.meta.url)));
  assert.deepEqual(problems, []);
  return plugin;
}

test("adds its instruction to the system prompt", async () => {
  const { context } = await runHook(await load(), "pre-model-call", { systemPrompt: "Be kind." });
  assert.equal(context.systemPrompt, "Be kind.\\n\\nKeep your answers short.");
});

test("counts words for the model", async () => {
  const script = [toolCall("${tool}", { text: "one two three" }), "There are three."];
  const { toolResults } = await runTurn({ plugins: [await load()], script });
  assert.equal(toolResults[0].content, "3");
});

// After a change that you meant, run once with VELLUM_ACCEPT=1.
test("does to a recorded conversation what it did before", async () => {
  await replay(new URL("conversation.tape", import.meta.url), { plugins: [await load()] });
});

test("passes the conformance suite", async () => {
  const { checks } = await checkPlugin(load);
  assert.deepEqual(checks.flatMap((check) => check.problems), []);
});
`,
  };
}
