import type {
  LLMCallSite,
  Message,
  ModelRequest,
  Operation,
  Plugin,
  PluginHooks,
  ToolDefinition,
} from "@vellumai/plugin-api";
import { memoryStore, type SendOptions } from "@vellumai/runtime";
import { createHarness, type Harness, type TurnReport } from "../harness.js";
import { readsStreams, type Split, sendInPieces, withPacer } from "../pieces.js";
import type { ScriptedReply, ScriptedResponder } from "../scripted-provider.js";
import { stopwatch } from "./stopwatch.js";

/** Makes a fresh copy of the plugin under test. */
export type PluginFactory = () => Plugin | Promise<Plugin>;

const RIVAL_HOOKS = ["user-prompt-submit", "pre-model-call", "pre-tool-use", "post-tool-use"] as const;
const SYSTEM_PROMPT = "You are a helpful assistant.";
export const CONVERSATION = "conversation-1";

export interface HookTiming {
  readonly hook: string;
  readonly ms: number;
  /** The longest that the event loop stood still meanwhile. */
  readonly blockedMs: number;
}

/** One scenario's runtime, around the plugin under test and a model that the scenario steers. */
export class Trial {
  readonly store = memoryStore();
  readonly timings: HookTiming[] = [];
  /** Each prompt, and the first request of its turn. */
  readonly turns: { prompt: string; request: ModelRequest | undefined }[] = [];
  /** Runs inside the `lookup` tool. */
  onLookup: (topic: string) => unknown = () => {};
  /** The hooks of a plugin that runs before the one under test. */
  rival: Pick<PluginHooks, (typeof RIVAL_HOOKS)[number]> = {};
  /** Cuts replies and progress into the pieces that hooks get. */
  split: Split = (text) => [text];
  /** What the `lookup` tool shows while it runs. */
  progress = "Looking…";
  readsStreams = false;
  pluginName = "";
  harness: Harness | undefined;

  readonly #callSites = new WeakMap<readonly Message[], LLMCallSite | null>();
  readonly #runningHooks = new Set<Promise<unknown>>();
  #script: (ScriptedReply | ScriptedResponder)[] = [];

  constructor(
    private readonly make: PluginFactory,
    readonly samples: readonly string[],
  ) {}

  async start(hookTimeoutMs: number): Promise<Harness> {
    this.harness = await createHarness({
      systemPrompt: SYSTEM_PROMPT,
      plugins: await this.#plugins(),
      tools: [this.#lookup()],
      store: this.store,
      limits: { hookTimeoutMs },
      script: (request, options) => this.#reply(request, options),
    });
    return this.harness;
  }

  async restart(): Promise<void> {
    await this.harness?.restart(await this.#plugins());
  }

  /** Runs a turn to its end, saying yes to whatever it asks. After the script, the model says "Done.". */
  async attempt(
    prompt: string,
    script: (ScriptedReply | ScriptedResponder)[] = [],
    options?: Omit<SendOptions, "prompt">,
  ): Promise<TurnReport> {
    const harness = this.harness as Harness;
    this.#script = script;
    let report = await harness.send(prompt, options);
    this.turns.push({ prompt, request: report.requests.find((request) => this.#isMain(request)) });
    const yes = { approve: true, signal: options?.signal };
    while (report.approvals[0]) report = await harness.resolve(report.approvals[0].id, yes);
    if (harness.events.some(({ type }) => type === "hook_failed")) throw new HookFailed();
    return report;
  }

  /** The same, for a turn that must end with a reply, or with a deliberate no. */
  async turn(...args: Parameters<Trial["attempt"]>): Promise<TurnReport> {
    const report = await this.attempt(...args);
    if (report.exitReason === "no_tool_calls" || report.exitReason === "refused") return report;
    throw new Error(`A turn ended as ${report.exitReason}. ${report.error?.message ?? ""}`.trim());
  }

  /** Waits for hooks that their caller does not wait for. */
  async hooksSettled(): Promise<void> {
    await new Promise(setImmediate);
    await Promise.all(this.#runningHooks);
  }

  async #plugins(): Promise<Plugin[]> {
    const plugin = await this.make();
    this.pluginName = plugin?.name;
    const hooks = RIVAL_HOOKS.map((name) => [name, (context: never) => this.rival[name]?.(context)]);
    this.readsStreams = readsStreams(plugin);
    const plugins: Plugin[] = [
      { name: "conformance-rival", order: "first", hooks: Object.fromEntries(hooks) },
      plugin,
      { name: "conformance-suite", instrument: (operation, next) => this.#observe(operation, next) },
    ];
    return withPacer(plugins, (text) => this.split(text));
  }

  async #observe(operation: Operation, next: () => Promise<unknown>): Promise<void> {
    if (operation.type === "model") this.#callSites.set(operation.request.messages, operation.callSite);
    if (operation.type !== "hook" || operation.plugin !== this.pluginName) return void next();
    const stop = stopwatch();
    const running = next();
    this.#runningHooks.add(running);
    await running;
    this.#runningHooks.delete(running);
    this.timings.push({ hook: operation.hook, ...stop() });
  }

  #isMain({ messages }: ModelRequest): boolean {
    return this.#callSites.get(messages) === "mainAgent";
  }

  /** Summaries and the plugin's own calls use up no step of the script. */
  #reply(...[request, options]: Parameters<ScriptedResponder>): ReturnType<ScriptedResponder> {
    const step = this.#isMain(request) ? (this.#script.shift() ?? "Done.") : "They discussed a garden.";
    return typeof step === "function" ? step(request, options) : step;
  }

  #lookup(): ToolDefinition {
    return {
      name: "lookup",
      description: "Looks a topic up.",
      input_schema: { type: "object", properties: { topic: { type: "string" } }, required: ["topic"] },
      defaultRiskLevel: "low",
      readOnly: true,
      execute: async ({ topic }, { onOutput }) => {
        await (sendInPieces(this.progress, onOutput) ?? onOutput(this.progress));
        await this.onLookup(String(topic));
        return `Notes on ${topic}.`;
      },
    };
  }
}

/** Ends a scenario early. The `hook_failed` event says all that there is to say. */
export class HookFailed extends Error {}
