import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { McpPlugin } from "@vellumai/plugin-mcp";
import type { Invocation } from "../invocation.js";
import { openRecords } from "../records.js";
import { UsageError } from "../status.js";
import { note, plural, print, printList } from "../terminal/output.js";
import { excerpt } from "../terminal/printable.js";
import { pluginsFor } from "../workspace/plugins.js";
import { localUser } from "../workspace/workspace.js";

export async function list(invocation: Invocation): Promise<void> {
  const servers = await (await open(invocation)).servers({ userId: localUser() });
  printList(servers, { ...invocation.flags, empty: "No MCP server is on." }, (server) => [
    server.name,
    server.problem ? excerpt(server.problem, 100) : server.isSignedIn ? "signed in" : "connected",
    `${plural(server.tools.length, "tool")}, ${plural(server.prompts.length, "prompt")}`,
  ]);
}

export async function login(invocation: Invocation<{ port: number }>, server: string): Promise<void> {
  const { flags, lifetime } = invocation;
  const plugin = await open(invocation);
  const listener = createServer().listen(flags.port, "127.0.0.1");
  lifetime.defer(async () => listener.close().closeAllConnections());
  await once(listener, "listening");
  const redirectUrl = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
  const { url, state, finish } = await plugin.signIn(server, { userId: localUser(), redirectUrl });
  const returned = new Promise<Record<string, string>>((resolve) => {
    listener.on("request", (request, response) => {
      const query = Object.fromEntries(new URLSearchParams(request.url?.replace(/^[^?]*/, "")));
      if (query.state !== state) response.writeHead(404).end();
      else response.end("You can close this page, and go back to the terminal.", () => resolve(query));
    });
  });
  note("Open this link to sign in:");
  print(url);
  await finish(await lifetime.unlessStopped(returned)).catch((cause) => {
    throw new Error(`Sign-in to ${server} failed: ${cause.message}`, { cause });
  });
  print(`Signed in to ${server}.`);
}

export async function logout(invocation: Invocation, server: string): Promise<void> {
  await (await open(invocation)).signOut(server, { userId: localUser() });
  print(`Signed out of ${server}.`);
}

async function open(invocation: Invocation): Promise<McpPlugin> {
  const { workspace } = invocation;
  const { mcp: plugin } = await pluginsFor(invocation);
  if (!plugin)
    throw new UsageError(`No MCP server is on. Name one under "mcpServers" in ${workspace.configFile}.`);
  await openRecords(invocation, [plugin]);
  return plugin;
}
