// Real MCP servers that list their tools without contacting anything. Their keys are placeholders.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const official = (name) => `@modelcontextprotocol/server-${name}/dist/index.js`;

/** By name: the program, the variables that it insists on, and its arguments. */
const SERVERS = {
  airtable: ["airtable-mcp-server/dist/main.js", ["AIRTABLE_API_KEY"]],
  asana: ["@roychri/mcp-server-asana/dist/index.js", ["ASANA_ACCESS_TOKEN"]],
  everything: [official("everything")],
  filesystem: [official("filesystem"), [], [here(".")]],
  github: [official("github")],
  gitlab: [official("gitlab"), ["GITLAB_PERSONAL_ACCESS_TOKEN"]],
  hubspot: ["@hubspot/mcp-server/dist/index.js", ["PRIVATE_APP_ACCESS_TOKEN"]],
  maps: [official("google-maps"), ["GOOGLE_MAPS_API_KEY"]],
  memory: [official("memory")],
  notion: ["@notionhq/notion-mcp-server/bin/cli.mjs"],
  playwright: ["@playwright/mcp/cli.js"],
  slack: [official("slack"), ["SLACK_BOT_TOKEN", "SLACK_TEAM_ID"]],
};

/** Installs the servers if need be, and gives their `mcpServers` entries. */
export function installServers() {
  const program = (path) => here(`node_modules/${path}`);
  if (!Object.values(SERVERS).every(([path]) => existsSync(program(path)))) {
    const flags = ["--legacy-peer-deps", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"];
    execFileSync("npm", ["install", "--prefix", here("."), ...flags], { stdio: ["ignore", 2, 2] });
  }
  const entries = Object.entries(SERVERS).map(([name, [path, variables = [], args = []]]) => [
    name,
    {
      command: process.execPath,
      args: ["--require", here("offline.cjs"), program(path), ...args],
      env: Object.fromEntries(variables.map((variable) => [variable, "placeholder"])),
    },
  ]);
  return Object.fromEntries(entries);
}
