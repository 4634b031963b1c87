// How often the search for deferred tools has a right tool in its top five, on the tools of real MCP servers.
// No server's tool is called. A line of a .tsv file is a request and the tools that would serve it. A model
// wrote and labelled them, and a seeded shuffle split them. Tune on tuning.tsv alone: only its misses are printed.
import { readFileSync } from "node:fs";
import mcp from "../packages/plugin-mcp/dist/index.js";
import { createRuntime } from "../packages/runtime/dist/index.js";
import { scriptedProvider, toolCall } from "../packages/testing/dist/index.js";
import { median, rounded } from "./measure.mjs";
import { installServers } from "./tool-search/servers.mjs";

const [set = "reported"] = process.argv.slice(2);
const requests = readFileSync(new URL(`tool-search/${set}.tsv`, import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split("\t"))
  .map(([query, tools]) => ({ query, right: tools.split(" ").map((tool) => `mcp__${tool}`) }));

// The request goes to the search word for word. A real model would reword it, and could search again.
const provider = scriptedProvider(({ messages }) =>
  messages.length === 1 ? toolCall("search_deferred_tools", { query: messages[0].content[0].text }) : "Done.",
);
const mcpServers = installServers();
const runtime = await createRuntime({
  profiles: { main: { provider, maxInputTokens: 200_000 } },
  limits: { hookTimeoutMs: 120_000 },
  plugins: [mcp({ mcpServers, startupWaitMs: 100_000 })],
});

try {
  const [{ tools }] = runtime.plugins.list();
  const absent = requests.flatMap(({ right }) => right).filter((tool) => !tools.includes(tool));
  if (absent.length > 0) throw new Error(`No server listed ${absent.join(", ")}.`);

  const [ranks, times] = [[], []];
  for (const { query, right } of requests) {
    const start = performance.now();
    let found = [];
    for await (const event of runtime.send({ prompt: query })) {
      if (event.type === "tool_result")
        found = /^Found: (.*)\./.exec(event.result.content)?.[1].split(", ") ?? [];
    }
    times.push(performance.now() - start);
    ranks.push(found.slice(0, 5).findIndex((tool) => right.includes(tool)));
    if (set === "tuning" && ranks.at(-1) < 0) console.log(`Missed: ${query}\n  ${found.join(" ")}`);
  }

  const share = (top) =>
    `${rounded((100 * ranks.filter((rank) => rank >= 0 && rank < top).length) / ranks.length)}%`;
  const { tools: shown, systemPrompt } = provider.requests[0];
  console.log(
    `${requests.length} requests, ${tools.length} tools, ${Object.keys(mcpServers).length} servers`,
  );
  console.log(`A right tool is first for ${share(1)}, and in the top five for ${share(5)}.`);
  console.log(
    `Tools and servers' notes take ${JSON.stringify([shown, systemPrompt]).length} characters of a request.`,
  );
  console.log(
    `A turn with a search takes ${rounded(median(times))} ms; the first, which builds the index, ${rounded(times[0])} ms.`,
  );
} finally {
  await runtime.close();
}
