import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Message, ModelRequest, RuntimeEvent, ToolResultContent } from "@vellumai/plugin-api";
import {
  createRuntime,
  memoryStore,
  type ResolveOptions,
  type Runtime,
  type RuntimeOptions,
  type SendOptions,
  type Turn,
  type TurnResult,
} from "@vellumai/runtime";
import { capturingLogger, type LogLine } from "./captured-logger.js";
import { detach } from "./detach.js";
import { withPacer } from "./pieces.js";
import { type ScriptedProvider, scriptedProvider } from "./scripted-provider.js";

export interface HarnessOptions
  extends Partial<Omit<RuntimeOptions, "logger" | "pluginDataDir" | "dispatch">> {
  /** What the profile `main` replies, as for `scriptedProvider`. By default, "Done." every time. */
  script?: Parameters<typeof scriptedProvider>[0];
}

/** A run's result, and all that happened while it ran. */
export interface TurnReport extends TurnResult {
  readonly events: RuntimeEvent[];
  /** What the scripted model was sent. */
  readonly requests: ModelRequest[];
  readonly toolResults: ToolResultContent[];
  /** All the text that listeners were streamed, joined: of replies, discarded ones too, and of tools' progress. */
  readonly streamed: { readonly text: string; readonly progress: string };
  readonly logs: LogLine[];
  /** The model history afterwards. */
  readonly history: readonly Message[];
}

/** A real runtime around a scripted model, with one user and one conversation unless a `send` names others. */
export interface Harness {
  readonly runtime: Runtime;
  readonly provider: ScriptedProvider;
  /** Every event and log line so far. */
  readonly events: readonly RuntimeEvent[];
  readonly logs: readonly LogLine[];
  /** Holds the plugins' storage folders until `close`. */
  readonly pluginDataDir: string;
  send(prompt: SendOptions["prompt"], options?: Omit<SendOptions, "prompt">): Promise<TurnReport>;
  /** Answers an approval, and reports the run that follows. */
  resolve(approvalId: string, options: ResolveOptions): Promise<TurnReport>;
  /** Closes the runtime and starts another on the same data, with fresh plugins if any are given. */
  restart(plugins?: RuntimeOptions["plugins"]): Promise<void>;
  close(): Promise<void>;
}

/** Rejects if a plugin cannot start. Retries do not wait. */
export async function createHarness({
  script = () => "Done.",
  ...options
}: HarnessOptions = {}): Promise<Harness> {
  const provider = scriptedProvider(script);
  const events: RuntimeEvent[] = [];
  const logs: LogLine[] = [];
  const pluginDataDir = mkdtempSync(join(tmpdir(), "plugin-test-"));
  const removeData = (): void => rmSync(pluginDataDir, { recursive: true, force: true });
  const store = options.store ?? memoryStore();

  async function start(plugins = options.plugins): Promise<Runtime> {
    const started = await createRuntime({
      ...options,
      profiles: { main: { provider }, ...options.profiles },
      limits: { retryDelayMs: 1, textJoinMs: 0, ...options.limits },
      plugins: plugins && withPacer(plugins.map(detach)),
      store,
      logger: capturingLogger(logs),
      pluginDataDir,
    });
    started.subscribe((event) => events.push(event));
    return started;
  }

  async function report(begin: () => Turn): Promise<TurnReport> {
    const from = { event: events.length, log: logs.length, request: provider.requests.length };
    const result = await begin().result;
    const own = events.slice(from.event);
    const joined = (type: "text_delta" | "tool_output"): string =>
      own.flatMap((event) => (event.type === type && "text" in event ? event.text : [])).join("");
    return {
      ...result,
      streamed: { text: joined("text_delta"), progress: joined("tool_output") },
      events: own,
      requests: provider.requests.slice(from.request),
      toolResults: own.flatMap((event) => (event.type === "tool_result" ? event.result : [])),
      logs: logs.slice(from.log),
      history: await runtime.conversations.history(result.conversationId),
    };
  }

  let runtime = await start().catch((error) => {
    removeData();
    throw error;
  });
  return {
    get runtime() {
      return runtime;
    },
    provider,
    events,
    logs,
    pluginDataDir,
    send: (prompt, more) =>
      report(() => runtime.send({ conversationId: "conversation-1", userId: "user-1", ...more, prompt })),
    resolve: (approvalId, answer) => report(() => runtime.approvals.resolve(approvalId, answer)),
    async restart(plugins) {
      await runtime.close();
      runtime = await start(plugins);
    },
    close: () => runtime.close().finally(removeData),
  };
}

export interface RunTurnOptions extends HarnessOptions {
  /** "Hello." by default. */
  prompt?: SendOptions["prompt"];
  send?: Omit<SendOptions, "prompt">;
}

/** Runs one whole turn on a harness of its own. */
export async function runTurn({
  prompt = "Hello.",
  send,
  ...options
}: RunTurnOptions = {}): Promise<TurnReport> {
  const harness = await createHarness(options);
  return harness.send(prompt, send).finally(harness.close);
}
