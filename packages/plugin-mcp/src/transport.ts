import { mkdirSync } from "node:fs";
import {
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { VARIABLE } from "./names.js";
import type { McpServerConfig } from "./options.js";

const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
const MIN_SECRET_CHARS = 8;

export function createTransport(config: McpServerConfig, onStderr: (text: string) => void): Transport {
  if ("url" in config) {
    const url = new URL(expand(config.url));
    const options = { requestInit: { headers: expandAll(config.headers) } };
    return new (config.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport)(url, options);
  }
  if (config.env?.PLUGIN_DATA) mkdirSync(config.env.PLUGIN_DATA, { recursive: true });
  // The client adds only a short list of harmless variables to `env`, so no key is inherited.
  const transport = new StdioClientTransport({
    command: config.command,
    args: [...(config.args ?? [])],
    env: expandAll(config.env),
    cwd: config.cwd,
    stderr: "pipe",
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  transport.stderr?.on("data", (chunk) => onStderr(String(chunk)));
  return transport;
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

function expandAll(values: Readonly<Record<string, string>> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value)]));
}

function expand(value: string): string {
  return value.replace(VARIABLE, (_match, name: string, fallback?: string) => {
    const found = process.env[name] || fallback;
    if (found === undefined) throw new Error(`the environment variable ${name} is not set`);
    return found;
  });
}
