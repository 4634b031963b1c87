// A contender takes the set-up and gives `open(index)`, which prepares a conversation and gives `turn(prompt)`.
// One that has an HTTP server of its own also gives `serve()`.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { limit } from "./limit.mjs";
import { OURS } from "./ours.mjs";
import { PEERS } from "./peers.mjs";

export const CONTENDERS = { ...OURS, ...PEERS, limit };

const OFFLINE = {
  NODE_ENV: "production",
  DO_NOT_TRACK: "1",
  LANGSMITH_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
  MASTRA_TELEMETRY_DISABLED: "1",
  MASTRA_OFFLINE: "1",
  MASTRA_AUTO_REFRESH_PROVIDERS: "false",
};

/** The names in an option's value, or `usual` if it has none. */
export function chosen(value, known, usual = known) {
  const names = value?.split(",") ?? usual;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return names;
  console.error(`There is no "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

/**
 * Runs a contender in a process and a folder of its own. `next()` gives its next message, or undefined if it has
 * ended. Some peers need Node 22.19, so one that fails is named and left out.
 */
export function startContender(script, setup, options) {
  const folder = mkdtempSync(join(tmpdir(), "stack-"));
  const child = fork(new URL(script, import.meta.url), [JSON.stringify({ ...setup, folder })], {
    execArgv: [],
    env: { ...process.env, ...OFFLINE },
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    ...options,
  });
  const ended = Promise.all([text(child.stderr), once(child, "close")]).then(([errors, [code]]) => {
    rmSync(folder, { recursive: true, maxRetries: 3 });
    if (code === 0) return [];
    if (setup.name in OURS) throw new Error(`${setup.name} failed:\n${errors}`);
    const cause = errors.match(/^\w*Error.*/m)?.[0] ?? errors;
    console.error(`Left out: ${setup.name} on Node ${process.version}: ${cause}`);
    return [];
  });
  return { child, ended, next: async () => (await Promise.race([once(child, "message"), ended]))[0] };
}
