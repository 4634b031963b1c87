import { expect, it } from "vitest";
import { loadPlugins } from "./index.js";
import { folder, plugin } from "./workspace.fixture.js";

async function unloadedIn(files) {
  const { problems } = await loadPlugins(folder(files), { isolate: false });
  return problems.flatMap(
    ({ message }) => /but not (.*)\.$|skill_execute/.exec(message)?.findLast(Boolean) ?? [],
  );
}

it("names every part of a Claude Code plugin that is ignored, with or without a package.json", async () => {
  const manifest = { name: "p", skills: "./skills/", mcpServers: { shop: {} }, hooks: "./more.json" };
  const { "plugins/p/package.json": own, ...files } = plugin("p", {
    ".claude-plugin/plugin.json": JSON.stringify(manifest),
    "hooks/hooks.json": "{}",
    "commands/git/commit.md": "",
    "agents/critic.md": "",
    ".lsp.json": "{}",
  });
  const parts = [".lsp.json", "hooks/hooks.json", "commands", "agents", 'its "mcpServers"', 'its "hooks"'];
  expect(await unloadedIn(files)).toEqual(parts);
  expect(await unloadedIn({ ...files, "plugins/p/package.json": own })).toEqual(parts);
});

it("takes folders of code for no such part", async () => {
  expect(
    await unloadedIn(plugin("p", { "tools/_a.js": "", "commands/run.ts": "", "bin/cli.js": "" })),
  ).toEqual([]);
});

it("warns of a hook that looks in the history for Vellum Assistant's skill_execute", async () => {
  const hook = 'export default (ctx) => void JSON.stringify(ctx.messages).includes("skill_execute");';
  expect(await unloadedIn(plugin("p", { "hooks/stop.js": hook }))).toEqual(["skill_execute"]);
});
