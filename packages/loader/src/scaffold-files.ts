export function scaffoldTool(name: string): string {
  return `${name.replaceAll("-", "_")}_count_words`;
}

/** The files of a new plugin, other than its manifest, by path. */
export function scaffoldFiles(name: string): Record<string, string> {
  const tool = scaffoldTool(name);
  return {
    // npm packs what git would keep. A list in package.json would leave out each folder that the author adds.
    ".gitignore": "node_modules/\n/data/\n/*.tape\n.disabled\n.env*\n*.tgz\n",
    "test/.npmignore": "*\n",
    "config.json": '{\n  "instruction": "Keep your answers short."\n}\n',

    "config.schema.ts": `import { z } from "zod";

// config.json is checked against this at load. Every hook and tool gets the result as ctx.config.
export default z.strictObject({
  instruction: z.string().default(""),
  shortestWord: z.int().min(1).default(1),
});
`,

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

Each file in hooks/ is named after its hook, and each file in tools/ is one tool. There is no build step. The settings are in config.json, which is published too, so keep secrets out of it.

Other people run it in a sandbox, so list the hosts, paths and variables that it needs under "permissions" in package.json.
`,

    "hooks/pre-model-call.ts": `import type { PreModelCallContext, WithConfig } from "@vellumai/plugin-api";
import type schema from "../config.schema.js";

export default function preModelCall(ctx: WithConfig<PreModelCallContext, typeof schema>): void {
  if (ctx.callSite !== "mainAgent") return;
  // The same text on every call keeps the model's prompt cache warm.
  ctx.systemPrompt = [ctx.systemPrompt, ctx.config.instruction].filter(Boolean).join("\\n\\n");
}
`,

    "tools/count-words.ts": `import type { ToolContext, ToolDefinition, WithConfig } from "@vellumai/plugin-api";
import type schema from "../config.schema.js";

export default {
  name: "${tool}",
  description: "Counts the words in a text.",
  input_schema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  defaultRiskLevel: "low",
  execute({ text }, { config }: WithConfig<ToolContext, typeof schema>) {
    return text.split(/\\s+/).filter((word) => word.length >= config.shortestWord).length;
  },
} satisfies ToolDefinition<{ text: string }>;
`,

    [`skills/${name}/SKILL.md`]: `---
description: Checks the length of a text. Use it when the user has a word limit to meet.
---
Count the words with ${tool}. If there are too many, suggest what to cut.
`,

    "test/plugin.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { loadPlugin } from "@vellumai/loader";
import { checkPlugin, replay, runHook, runTurn, toolCall } from "@vellumai/testing";

// With no settings given, it has those of config.json.
async function load(config) {
  const { plugin, problems } = await loadPlugin(fileURLToPath(new URL("..", import.meta.url)), { config });
  assert.deepEqual(problems, []);
  return plugin;
}

test("adds its instruction to the system prompt", async () => {
  const plugin = await load({ instruction: "Be brief." });
  const { context } = await runHook(plugin, "pre-model-call", { systemPrompt: "Be kind." });
  assert.equal(context.systemPrompt, "Be kind.\\n\\nBe brief.");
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
  // If you add a hook that changes streamed text, list texts that it changes. Each is cut at every place.
  const { checks, warnings } = await checkPlugin(load, { samples: ["Write to ann@example.com."] });
  assert.deepEqual([...checks.flatMap((check) => check.problems), ...warnings], []);
});
`,
  };
}
