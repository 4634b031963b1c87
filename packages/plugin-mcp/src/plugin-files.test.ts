// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are the files' own placeholders
import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readPluginServers } from "./index.js";
import { start, stdio } from "./setup.fixture.js";

function folderWith(files) {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "mcp-plugin-")));
  onTestFinished(() => rmSync(path, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);
  return { path, storageDir: join(path, "data") };
}

const shop = { url: "https://example.com/café" };
const clean = JSON.stringify({ $schema: "x", mcpServers: { shop } }, null, 2);

test("a plugin's server starts in its folder, and is told where that and its data are", async () => {
  const { command, args } = stdio();
  const config = {
    command,
    args: [...args, "${PLUGIN_DATA}/db", "${UNSET_HERE:-b}"],
    env: { A: "${CLAUDE_PLUGIN_ROOT}/a" },
  };
  const folder = folderWith({ ".mcp.json": JSON.stringify({ shop: config }) });
  const { about } = await start({}, { pluginFolders: [folder] });
  expect(await about()).toMatchObject({
    cwd: folder.path,
    args: [`${folder.storageDir}/db`, "b"],
    env: { A: `${folder.path}/a`, PLUGIN_ROOT: folder.path },
  });
  expect(existsSync(folder.storageDir)).toBe(true);
});

test.each([
  ["a byte-order mark and CRLF", { "mcp.json": `\ufeff${clean.replaceAll("\n", "\r\n")}` }],
  ["UTF-16", { "MCP.JSON": Buffer.from(`\ufeff${clean}`, "utf16le") }],
  [
    "comments and a last comma",
    { ".mcp.json": `// Ours\n{ "servers": { "shop": ${JSON.stringify(shop)}, } }` },
  ],
  ["both files", { "mcp.json": clean, ".mcp.json": clean }],
])("reads %s", (_, files) => {
  expect(readPluginServers([folderWith(files)])).toEqual({ servers: { shop }, problems: [] });
});

test.each([
  ['{\n"mcpServers": {', /not valid JSON.*line 2/],
  [Buffer.from(clean, "latin1"), /not text in UTF-8/],
  ["[]", /object of servers/],
  ['{ "bad": { "comand": "x" } }', /"mcpServers.bad.command" must be given/],
  ['{ "shop": { "command": "x" } }', /Another MCP server is named "shop"/],
])("names the file and the cause, and keeps the other servers (%#)", (content, cause) => {
  const bad = folderWith({ "mcp.json": content });
  expect(readPluginServers([folderWith({ "mcp.json": clean }), bad])).toEqual({
    servers: { shop },
    problems: [{ file: join(bad.path, "mcp.json"), message: expect.stringMatching(cause) }],
  });
});
