import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { HookFailedEvent, RunSnapshot } from "@vellumai/plugin-api";
import { fingerprintOf, type Place, type TapeEntry, tapeRecorder } from "@vellumai/plugin-tape";
import {
  memoryStore,
  type Runtime,
  type RuntimeOptions,
  type SendOptions,
  type Store,
} from "@vellumai/runtime";
import { assemble, restoreSnapshot } from "@vellumai/runtime/internal";
import { capturingLogger } from "../captured-logger.js";
import { withPacer } from "../pieces.js";
import type { Mask } from "./mask.js";
import { Player } from "./player.js";
import { type Now, tapedProfiles, tapedTools, withTapedPlugins } from "./stand-ins.js";
import { conversationKeyOf, ofType, type TapedTurn } from "./turns.js";

export interface StageOptions extends Pick<RuntimeOptions, "plugins" | "tools" | "systemPrompt" | "logger"> {
  readonly fromTape: readonly string[];
}

/** A real runtime on a throwaway store, whose models and tools are the tape's. It records what it does. */
export class Stage {
  readonly recorded: TapeEntry[] = [];
  readonly failures: HookFailedEvent[] = [];
  readonly #recorder = tapeRecorder((entry) => this.recorded.push(entry));
  readonly #store = memoryStore();
  /** For each conversation that can go on, how the tape's history stood after its last turn here. */
  readonly #fingerprints = new Map<string, string | undefined>();
  #running: { runtime: Runtime; setup: object } | undefined;
  #player: Player | undefined;

  constructor(private readonly options: StageOptions) {}

  /** Gives why the run left the tape, or null. `snapshot` is the turn's own, if it got as far as a run. */
  async play(turn: TapedTurn, snapshot: RunSnapshot, mask: Mask): Promise<string | null> {
    const { tenantId, conversationId, userId, metadata, content, options } = turn.send;
    const stopper = new AbortController();
    const { signal } = stopper;
    const player = new Player(turn, mask, () => stopper.abort());
    const root = await this.#runtimeFor(snapshot);
    const runtime = tenantId ? root.tenant(tenantId) : root;
    const owner = userId === null ? { metadata } : { userId, metadata };
    if (ofType(turn.entries, "run").length > 0) await this.#prepare(runtime, turn.send, snapshot);

    this.#player = player;
    const sent = runtime.send({
      ...(options as Partial<SendOptions>),
      ...owner,
      conversationId,
      prompt: content,
      signal,
    });
    let result = await sent.result.catch(unlessTurnedAway);
    while (result?.exitReason === "awaiting_approval") {
      const answers = result.approvals.map(({ id, call }) => ({ id, answer: player.answer(call) }));
      if (player.departure || answers.some(({ answer }) => !answer)) break;
      for (const { id, answer } of answers) {
        result = answer && (await runtime.approvals.resolve(id, { ...answer, signal }).result);
      }
    }
    const fingerprint = ofType(turn.entries, "exit", "").at(-1)?.fingerprint;
    if (fingerprint)
      this.#fingerprints.set(
        conversationKeyOf(turn.send),
        result?.approvals.length ? undefined : fingerprint,
      );
    return player.departure;
  }

  async close(): Promise<void> {
    await this.#running?.runtime.close();
  }

  /** Where the conversation had changed off the tape, it starts again from the history that was recorded. */
  async #prepare(
    runtime: Pick<Runtime, "conversations">,
    send: TapedTurn["send"],
    snapshot: RunSnapshot,
  ): Promise<void> {
    const { conversationId: id, userId, metadata } = send;
    if (this.#fingerprints.get(conversationKeyOf(send)) === fingerprintOf(snapshot.history.slice(0, -1)))
      return;
    if (await runtime.conversations.get(id)) await runtime.conversations.delete(id);
    await restoreSnapshot(
      this.#storeOf(send),
      { id, incarnation: randomUUID(), userId, metadata, parentId: null },
      snapshot,
    );
  }

  #storeOf({ tenantId }: Place): Store {
    return (tenantId && this.#store.tenant?.(tenantId)) || this.#store;
  }

  /** Starts anew only where the recorded agent had other models, tools or plugins. */
  async #runtimeFor(snapshot: RunSnapshot): Promise<Runtime> {
    const setup = [snapshot.profiles, snapshot.tools, snapshot.plugins, snapshot.limits];
    if (this.#running && isDeepStrictEqual(this.#running.setup, setup)) return this.#running.runtime;
    await this.close();

    const { plugins = [], tools = [], systemPrompt, fromTape, logger = capturingLogger([]) } = this.options;
    const now: Now = () => {
      const position = this.#recorder.position();
      if (!this.#player || !position) throw new Error("Only what happens within a turn is on a tape.");
      return [this.#player, position];
    };
    const taped = (): readonly TapeEntry[] => this.#player?.turn.entries ?? [];
    const others = tapedTools(snapshot, null, now).filter(
      ({ name }) => !tools.some((tool) => tool.name === name),
    );
    const { runtime, engine } = await assemble({
      profiles: tapedProfiles(snapshot, now),
      tools: [...tools, ...others],
      plugins: [this.#recorder, ...withTapedPlugins(withPacer(plugins), fromTape, snapshot, now)],
      systemPrompt:
        systemPrompt === undefined
          ? () => ofType(taped(), "exit", now()[1].thread)[0]?.systemPrompt ?? null
          : systemPrompt,
      workingDir: () => ofType(taped(), "run")[0]?.snapshot.workingDir ?? snapshot.workingDir,
      limits: { ...snapshot.limits, retryDelayMs: 1, textJoinMs: 0 },
      store: this.#store,
      logger,
    });
    engine.standIn = (call, context) => {
      const [player, position] = now();
      return player.result(position, call, context, this.#storeOf(position));
    };
    runtime.subscribe((event) => event.type === "hook_failed" && this.failures.push(event));
    this.#running = { runtime, setup };
    return runtime;
  }
}

/** A hook's no is on the recording, and is compared like any other ending. */
function unlessTurnedAway(error: { code?: string }): undefined {
  if (error.code !== "refused" && error.code !== "aborted_by_hook") throw error;
  return undefined;
}
