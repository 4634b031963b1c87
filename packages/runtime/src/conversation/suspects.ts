import { Semaphore } from "async-mutex";
import { AgentError } from "../errors/errors.js";
import type { HookSite } from "../hooks/pipeline.js";
import type { Journal } from "../log/journal.js";
import { logEnding } from "../run/ending.js";
import { withdrawPrompt } from "../run/prompt.js";
import type { Run } from "../run/run.js";
import { closeRound } from "../run/tools/round.js";
import type { Store } from "../store/store.js";
import { onAbort } from "../waiting/cancellation.js";

const MAX_DEATHS = 3;
/** The runtime's own keys. No plugin can have this name. */
const OWNER = "";
/** The most suspects that run at once. The semaphore counts through all its places, so this stays small. */
const EVERY_PLACE = 1_000;

type Charge = {
  readonly turnId: string;
  readonly deaths: number;
  /** The end of the log at the last death. If it has not grown since, the turn was not running at the next. */
  readonly seq: number;
  /** The hooks that it was in. Noted only on its last go, since each costs two writes. */
  readonly hooks: readonly { readonly plugin: string; readonly name: string }[];
};

/**
 * Turns that were running when their process died. Any of them may be the cause, so a turn's last go is
 * apart from the other suspects, and a turn that dies then too is ended.
 */
export class Suspects {
  readonly #store: Store;
  readonly #places = new Semaphore(EVERY_PLACE);

  constructor(store: Store) {
    this.#store = store;
  }

  /** Called on taking over a lease that was never released. */
  async countDeath(journal: Journal): Promise<void> {
    const { turn, status, lastSeq: seq } = journal.state;
    if (!turn || status !== "running" || journal.conversation.parentId !== null) return;
    const { deaths = 0, seq: before = 0, hooks = [] } = (await this.#read(journal)) ?? {};
    if (seq > before) await this.#write(journal, { turnId: turn.id, deaths: deaths + 1, seq, hooks });
  }

  /** Goes on with an interrupted turn by calling `perform`, unless it has had its last go. */
  async resume(run: Run, perform: () => Promise<unknown>): Promise<void> {
    const { journal } = run;
    const charge = await this.#read(journal);
    if (!charge) return void (await perform());

    if (charge.deaths >= MAX_DEATHS) {
      await condemn(run, charge);
    } else {
      const isLastGo = charge.deaths === MAX_DEATHS - 1;
      if (isLastGo) run.witness = this.#witness(journal, charge);
      const place = this.#places.acquire(isLastGo ? EVERY_PLACE : 1);
      // A cancelled run has nothing left to do but end.
      await new Promise((resolve) => place.then(resolve).then(onAbort(run.signal, () => resolve(null))));
      await perform().finally(() => void place.then(([, leave]) => leave()));
    }
    if (journal.isSound && !journal.state.turn) await this.#write(journal, undefined).catch(() => {});
  }

  #witness(journal: Journal, charge: Charge): HookSite["witness"] {
    const inside = new Set<Charge["hooks"][number]>();
    const note = (): Promise<unknown> =>
      this.#write(journal, { ...charge, hooks: [...inside] }).catch(() => {});
    return async ({ plugin, name }, work) => {
      const hook = { plugin, name };
      inside.add(hook);
      await note();
      return work().finally(() => {
        inside.delete(hook);
        return note();
      });
    };
  }

  async #read({ conversation, state }: Journal): Promise<Charge | undefined> {
    const charge = (await this.#store.values.get(OWNER, conversation.incarnation))?.value as
      | Charge
      | undefined;
    return charge?.turnId === state.turn?.id ? charge : undefined;
  }

  async #write({ conversation, failure }: Journal, value: Charge | undefined): Promise<void> {
    if (failure) return;
    await this.#store.values.write(OWNER, [
      { key: conversation.incarnation, value, conversationId: conversation.id },
    ]);
  }
}

/** Ends the turn without entering any plugin, since any of them may be the cause. */
async function condemn(run: Run, { deaths, hooks }: Charge): Promise<void> {
  const { turn, state, journal } = run;
  const started = [...(state.round?.calls.values() ?? [])].filter(
    ({ started, result }) => started && !result,
  );
  const places =
    hooks.length > 0
      ? hooks.map(({ plugin, name }) => `the ${name} hook of plugin "${plugin}"`)
      : started.map(({ started }) => `the tool "${started?.name}"`);
  const where = places.length > 0 ? `, the last time in ${[...new Set(places)].join(" or ")}` : "";
  const message = `The turn was ended because the process running it died or froze ${deaths} times${where}. Look there for an endless loop, an exit or runaway memory.`;
  const [hook] = hooks;
  const error = new AgentError(
    "turn_poisoned",
    message,
    hook && { plugin: hook.plugin, reason: `Its ${hook.name} hook was running.` },
  );

  closeRound(run, "the turn was stopped.");
  // A message that no model has answered is the likeliest cause, and would do the same to the next turn.
  const isWithdrawn = turn.model === null;
  if (isWithdrawn) withdrawPrompt(run);
  run.exitReason = "error";
  logEnding(run, { reason: "error", error }, isWithdrawn ? "" : turn.userText);
  await journal.flush();
}
