import type { Engine } from "../engine.js";
import { textBlock } from "../history/blocks.js";
import type { SpawnEntry } from "../history/entries.js";
import { randomId } from "../history/ids.js";
import type { RunEnd } from "../history/state.js";
import type { CallProgress } from "../history/turn.js";
import { performRun } from "../loop/lifecycle.js";
import { Run } from "../loop/run.js";
import type { TurnOptions } from "../store/store.js";
import { success } from "../tools/output.js";
import { type Ending, failed, INTERRUPTED } from "../tools/results.js";
import { held } from "./refusals.js";
import type { Session } from "./session.js";
import type { Sessions } from "./sessions.js";

/** Gives runs their plugins and their session, and runs their subagents. */
export class Runner {
  /** Once set, every run is cancelled as it starts. */
  isStopping = false;
  readonly #engine: Engine;
  readonly #sessions: Sessions;

  constructor(engine: Engine, sessions: Sessions) {
    this.#engine = engine;
    this.#sessions = sessions;
  }

  async within<T>(
    session: Session,
    turnId: string,
    options: TurnOptions,
    work: (run: Run) => Promise<T>,
    parent: Run | null = null,
  ): Promise<T> {
    const engine = this.#engine;
    const plugins = parent?.plugins ?? engine.plugins.hold();
    const run = new Run({
      engine,
      journal: session.journal,
      plugins,
      turnId,
      options,
      parent,
      delegate: this.#delegate,
    });
    parent?.cancellation.add(run.cancellation);
    if (this.isStopping) run.cancellation.cancel();
    session.attach(run);
    try {
      return await work(run);
    } finally {
      if (parent) parent.cancellation.remove(run.cancellation);
      else engine.plugins.release(plugins);
    }
  }

  /** Starts a subagent, or picks it up where a crash or an approval left it. */
  readonly #delegate = async (parent: Run, call: CallProgress): Promise<Ending> => {
    const { childId, callId, task } = call.spawned as SpawnEntry;
    const { id: parentId, userId, metadata } = parent.journal.conversation;
    await this.#engine.store.conversations.create(
      { id: childId, incarnation: randomId(), userId, metadata, parentId },
      [],
    );

    const runChild = async (session: Session): Promise<RunEnd> => {
      const { turn, lastEnd } = session.journal.state;
      if (!turn && lastEnd) return lastEnd;
      const options = turn?.options ?? childOptions(parent.options, task.tools);
      const prompt = turn ? null : [textBlock(task.prompt)];
      const end = await this.within(
        session,
        turn?.id ?? randomId(),
        options,
        (run) => performRun(run, prompt),
        parent,
      );
      // What could not be stored must be resumed with its parent, not reported to the model as a failure.
      if (session.journal.failure) parent.journal.failure ??= session.journal.failure;
      return end;
    };
    // Whoever holds the parent's lease owns its subagents, so a dead process's lease is not waited for.
    const end = held(childId, await this.#sessions.hold(childId, runChild, true));
    parent.log({ type: "subagent_usage", callId, usage: end.usage });
    return endingOf(callId, end, parent);
  };
}

function childOptions(parent: TurnOptions, toolNames: readonly string[]): TurnOptions {
  const { toolChoice: _, ...settings } = parent.settings;
  const own = { callSite: "subagentSpawn", isHiddenPrompt: false, messageKind: null, outputSchema: null };
  return Object.freeze({ ...parent, ...own, toolNames, settings: Object.freeze(settings) });
}

function endingOf(callId: string, end: RunEnd, parent: Run): Ending {
  const { exitReason, text, approvals } = end;
  if (exitReason === "awaiting_approval") return { type: "waiting", approvals };
  if (exitReason === "no_tool_calls" || exitReason === "yield_to_user") return success(callId, text);
  if (parent.cancellation.isCancelled) return INTERRUPTED;
  const cause = end.type === "turn_failed" ? end.error.message : exitReason;
  return failed(
    callId,
    `The subagent stopped early (${cause}), and its tools may have run.${text && ` It last said: ${text}`}`,
  );
}
