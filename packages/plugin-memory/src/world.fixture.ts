import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Message, Plugin, RuntimeEvent, ToolDefinition } from "@vellumai/plugin-api";
import { createRuntime, type SendOptions, type Store } from "@vellumai/runtime";
import { sqliteStore } from "@vellumai/store-sql";
import { type ScriptedReply, scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, onTestFinished } from "vitest";
import memory, { type MemoryOptions, type MemoryPlugin, type MemoryScope } from "./index.js";

interface Setup extends MemoryOptions {
  plugins?: Plugin[];
  extraTools?: ToolDefinition[];
  /** In place of a new plugin with these options. */
  plugin?: MemoryPlugin;
  wrapStore?: (store: Store) => Store;
}

/** For `expect.poll`: a store cleans its files a moment after an erasure. */
export const SOON = { timeout: 20_000 };

export function textsIn(message: Message | undefined): string[] {
  return message?.content.flatMap((block) => (block.type === "text" ? block.text : [])) ?? [];
}

export function blocksIn(messages: readonly Message[]): string[] {
  return messages.flatMap(textsIn).filter((text) => text.startsWith("<memory>"));
}

/** Whether the text is there, as it is or inside base64, which may start at any character of a run. */
export function holds(content: string, text: string): boolean {
  const isInside = (run: string) =>
    [0, 1, 2, 3].some((start) => Buffer.from(run.slice(start), "base64").includes(text));
  return content.includes(text) || (content.match(/[A-Za-z\d+/]{8,}/g) ?? []).some(isInside);
}

/** One SQLite file, and as many runtimes on it as a test starts. */
export function world() {
  const folder = mkdtempSync(join(tmpdir(), "memory-"));
  const path = join(folder, "agent.db");
  onTestFinished(() => rmSync(folder, { recursive: true }));

  async function start({
    plugins = [],
    extraTools,
    wrapStore = (store) => store,
    plugin: given,
    ...options
  }: Setup = {}) {
    const plugin = given ?? memory(options);
    const replies: ScriptedReply[] = [];
    const provider = scriptedProvider(() => replies.shift() ?? "Noted.");
    const summaries: Plugin = {
      name: "summaries",
      hooks: { "pre-compact": () => ({ summary: "We talked." }) },
    };
    const warnings: unknown[] = [];
    const log = (...line: unknown[]) => void warnings.push(line);
    const logger = { debug() {}, info() {}, warn: log, error: log, child: () => logger };
    const runtime = await createRuntime({
      profiles: { main: { provider, maxInputTokens: 200_000 } },
      plugins: [plugin, summaries, ...plugins],
      tools: extraTools,
      store: wrapStore(sqliteStore(path)),
      logger,
    });
    onTestFinished(() => runtime.close());
    const events: RuntimeEvent[] = [];
    runtime.subscribe((event) => events.push(event));

    /** Runs a turn as `ada`, in a new conversation, unless told otherwise. */
    async function say(
      prompt: string,
      { tenantId, ...send }: Partial<SendOptions> & MemoryScope = {},
      ...script: ScriptedReply[]
    ) {
      replies.push(...script);
      const first = provider.requests.length;
      const result = await (tenantId ? runtime.tenant(tenantId) : runtime).send({
        userId: "ada",
        prompt,
        ...send,
      }).result;
      expect(result.error).toBeUndefined();
      expect(events.filter(({ type }) => type === "hook_failed")).toEqual([]);
      const requests = provider.requests.slice(first);
      return { ...result, requests, recalled: blocksIn(requests[0]?.messages.slice(-1) ?? []).join("") };
    }

    async function useTool(
      name: string,
      input: Record<string, unknown>,
      send: Partial<SendOptions> = {},
      prompt = "ok",
    ) {
      const turn = await say(prompt, send, toolCall(name, input));
      const result = turn.requests.at(-1)?.messages.at(-1)?.content[0];
      return { ...turn, output: result?.type === "tool_result" ? result.content : "" };
    }

    const texts = async (userId = "ada") => (await plugin.list(userId)).map(({ text }) => text);
    return { runtime, memory: plugin, events, warnings, say, useTool, texts };
  }

  const onDisk = (text: string) =>
    readdirSync(folder).some((file) => holds(readFileSync(join(folder, file), "utf8"), text));
  return { start, onDisk };
}

export type Agent = Awaited<ReturnType<ReturnType<typeof world>["start"]>>;

/** Enough turns that the plugin packs what came before into its archive. */
export async function chatter(agent: Agent): Promise<void> {
  for (let i = 0; i < 66; i++) await agent.say("ok", { conversationId: "chatter" }, "ok");
}

/** A rewind brings the archive up to date, in fewer turns. */
export async function archiveNow(agent: Agent, send: Partial<SendOptions> = {}): Promise<void> {
  const { conversationId, turnId } = await agent.say("ok", send);
  await agent.runtime.conversations.rewind(conversationId, turnId);
  await agent.texts(send.userId);
}

/** Calls `before` ahead of each write of plugin values. */
export function beforeWrites(before: (batch: string) => unknown): (store: Store) => Store {
  return (store) => {
    const write = store.values.write.bind(store.values);
    store.values.write = async (plugin, batch) => {
      await before(JSON.stringify(batch));
      return write(plugin, batch);
    };
    return store;
  };
}
