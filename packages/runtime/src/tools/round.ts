import type { Approval } from "@vellumai/plugin-api";
import { NONE } from "../history/plain.js";
import type { Round } from "../history/turn.js";
import type { Run } from "../loop/run.js";
import type { Catalog } from "../plugins/catalog.js";
import { Cancelled } from "../waiting/cancellation.js";
import { execute } from "./execute.js";
import { type CallPlan, planCall } from "./plan.js";
import { closeRound, type Ending, INTERRUPTED, notRun } from "./results.js";
import { settle } from "./settle.js";

/**
 * Gates every open call, runs those that may run, and settles their results in call order. Gives the
 * approvals that are still needed. If it throws, every call has been given a result.
 */
export async function runRound(run: Run, round: Round): Promise<readonly Approval[]> {
  const offered = run.catalog.only(round.offered);
  const plans: CallPlan[] = [];
  try {
    run.exitIfCancelled = "aborted_post_response";
    for (const progress of round.calls.values()) {
      try {
        if (!progress.result) plans.push(await planCall(run, progress, offered));
      } catch (thrown) {
        // Even after a cancellation, a subagent further on must be given its ending.
        if (!(thrown instanceof Cancelled)) throw thrown;
      }
    }
    if (!plans.some(({ progress }) => progress.spawned)) run.cancellation.throwIfCancelled();

    run.exitIfCancelled = "aborted_during_tools";
    for (const wave of wavesOf(plans)) await runWave(run, wave, offered);
    run.cancellation.throwIfCancelled();
    if (!run.state.round) return NONE;
    return plans.flatMap(({ ending }) => (ending?.type === "waiting" ? ending.approvals : []));
  } catch (thrown) {
    const ran = plans.flatMap(({ call, launch, ending }) =>
      launch && ending?.type === "finished" ? call.id : [],
    );
    const why = thrown instanceof Cancelled ? "the turn was cancelled." : "the turn was stopped.";
    closeRound(run, why, ran);
    throw thrown;
  }
}

/** Splits the calls, in order, so that an exclusive one is alone. */
function wavesOf(plans: readonly CallPlan[]): readonly (readonly CallPlan[])[] {
  if (plans.length === 1) return [plans];
  const waves: CallPlan[][] = [];
  let isOpen = false;
  for (const plan of plans) {
    const isExclusive = plan.launch?.tool.definition.exclusive === true;
    if (isOpen && !isExclusive) waves.at(-1)?.push(plan);
    else waves.push([plan]);
    isOpen = !isExclusive;
  }
  return waves;
}

async function runWave(run: Run, wave: readonly CallPlan[], offered: Catalog): Promise<void> {
  for (const plan of wave) {
    if (!plan.launch) continue;
    if (run.cancellation.isCancelled) plan.ending = skip(plan);
    else run.log({ type: "tool_call", call: plan.call, willRun: true });
  }
  await run.journal.flush();

  const endings = wave.map((plan) => plan.ending ?? track(plan, execute(run, plan, offered)));
  try {
    for (let index = 0; index < wave.length; index++) {
      const plan = wave[index] as CallPlan;
      const ending = plan.ending ?? (await endings[index]);
      if (ending?.type !== "finished") continue;
      try {
        await settle(run, plan, ending);
      } catch (thrown) {
        // A cancellation costs only the result that was being vetted; later ones get a fresh signal.
        if (!(thrown instanceof Cancelled)) throw thrown;
      }
    }
  } catch (thrown) {
    // Tools are not waited for, but a subagent must let go of its conversation first.
    run.cancellation.cancel();
    await Promise.allSettled(endings);
    throw thrown;
  }
}

function skip({ call, progress }: CallPlan): Ending {
  return progress.started ? INTERRUPTED : notRun(call.id, "the turn was cancelled.");
}

/** Notes each ending when it comes, so that an aborted round knows which tools had finished. */
function track(plan: CallPlan, ending: Ending | Promise<Ending>): Ending | Promise<Ending> {
  const note = (value: Ending): Ending => {
    plan.ending = value;
    return value;
  };
  if (!(ending instanceof Promise)) return note(ending);
  // A subagent's store may fail while an earlier call is still being waited for; the wave then meets it.
  ending.then(note, ignore);
  return ending;
}

function ignore(): void {}
