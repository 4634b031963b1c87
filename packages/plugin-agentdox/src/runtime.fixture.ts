import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createRuntime, type Logger, type RuntimeOptions } from "@vellumai/runtime";
import { sqliteStore } from "@vellumai/store-sql";
import { type ScriptedResponder, scriptedProvider } from "@vellumai/testing";
import { onTestFinished } from "vitest";
import agentdox, { type AgentdoxOptions } from "./index.js";
import { type LoopbackServer, QUICK } from "./server.fixture.js";

export function databasePath(): string {
  const folder = mkdtempSync(join(tmpdir(), "agentdox-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, "agent.db");
}

/** The database and its journals. */
export function bytesOnDisk(path: string): string {
  return readdirSync(dirname(path))
    .map((name) => readFileSync(join(dirname(path), name), "latin1"))
    .join("");
}

/** Answers `q1` with `a1`. */
export const echo: ScriptedResponder = ({ messages }) => {
  const last = messages.at(-1)?.content.at(-1);
  return last?.type === "text" ? last.text.replace("q", "a") : "done";
};

export interface Setup extends Partial<RuntimeOptions> {
  path?: string;
  /** False leaves the plugin out. */
  options?: AgentdoxOptions | false;
  script?: Parameters<typeof scriptedProvider>[0];
}

export async function openRuntime(server: LoopbackServer, setup: Setup = {}) {
  const { path, options = {}, script = echo, plugins = [], ...rest } = setup;
  const provider = scriptedProvider(script, { model: "big" });
  const warnings: string[] = [];
  const note = (...parts: unknown[]) => void warnings.push(JSON.stringify(parts));
  const logger: Logger = { debug() {}, info() {}, warn: note, error: note, child: () => logger };
  const own = options ? [agentdox({ ...QUICK, url: server.url, scope: "shop", ...options })] : [];
  const runtime = await createRuntime({
    profiles: { main: { provider } },
    systemPrompt: "Be brief.",
    tools: [{ name: "look", description: "Looks.", input_schema: { type: "object" }, execute: () => "seen" }],
    plugins: [...own, ...plugins],
    logger,
    ...(path && { store: sqliteStore(path) }),
    ...rest,
  });
  onTestFinished(() => runtime.close());
  const say = (prompt: string, more: object = {}) =>
    runtime.send({ conversationId: "c1", userId: "u1", prompt, ...more }).result;
  const prompts = () => provider.requests.map(({ systemPrompt }) => systemPrompt);
  return { runtime, provider, warnings, say, prompts };
}
