import { mkdirSync } from "node:fs";
import {
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Confinement, SandboxedCommand } from "@vellumai/plugin-api";
import { VARIABLE } from "./names.js";
import { CONFINED, type Confined, type McpServerConfig } from "./options.js";

const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
const MIN_SECRET_CHARS = 8;

export async function createTransport(
  config: McpServerConfig & Confined,
  onStderr: (text: string) => void,
): Promise<Transport> {
  const confinement = config[CONFINED];
  if ("url" in config) {
    const url = new URL(expand(config.url, confinement));
    const options = {
      requestInit: { headers: expandAll(config.headers, confinement) },
      ...(confinement && { fetch: fetchWithin(confinement) }),
    };
    return new (config.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport)(url, options);
  }
  if (config.env?.PLUGIN_DATA) mkdirSync(config.env.PLUGIN_DATA, { recursive: true });
  const { command, args = [], cwd = "." } = config;
  const plain = { command, args, cwd, env: { ...confinement?.env, ...expandAll(config.env, confinement) } };
  const launch = (await confinement?.wrap(plain)) ?? (plain as SandboxedCommand);
  // The client adds only a short list of harmless variables to `env`, so no key is inherited.
  const transport = new StdioClientTransport({
    command: launch.command,
    args: [...launch.args],
    env: launch.env as Record<string, string>,
    cwd: launch.cwd,
    stderr: "pipe",
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  transport.stderr?.on("data", (chunk) => onStderr(String(chunk)));
  transport.onclose = launch.close;
  return transport;
}

function fetchWithin({
  checkUrl,
}: Confinement): (url: string | URL, init?: RequestInit) => Promise<Response> {
  return async (url, init) => {
    await checkUrl(String(url));
    return fetch(url, { ...init, redirect: "error" });
  };
}

/** Removes what the server was given in confidence from a text that is bound for a log or a model. */
export function redact(text: string, config: McpServerConfig): string {
  // A plugin's folders are no secret, and an error in its server is no use without them.
  const given =
    "url" in config
      ? [config.url, ...Object.values(config.headers ?? {})]
      : Object.entries(config.env ?? {}).flatMap(([name, value]) =>
          /PLUGIN_(ROOT|DATA)$/.test(name) ? [] : value,
        );
  return given
    .flatMap((value) => [
      value,
      ...Array.from(value.matchAll(VARIABLE), ([, name = ""]) => process.env[name] ?? ""),
    ])
    .map((value) => value.replace(/^(Bearer|Basic) /i, ""))
    .filter((secret) => secret.length >= MIN_SECRET_CHARS)
    .reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
}

function expandAll(
  values: Readonly<Record<string, string>> = {},
  confinement?: Confinement,
): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, expand(value, confinement)]),
  );
}

function expand(value: string, confinement?: Confinement): string {
  return value.replace(VARIABLE, (_match, name: string, fallback?: string) => {
    const found = (confinement?.env ?? process.env)[name] || fallback;
    const hint = confinement ? `, or needs the permission "env": ["${name}"]` : "";
    if (found === undefined) throw new Error(`the environment variable ${name} is not set${hint}`);
    return found;
  });
}
