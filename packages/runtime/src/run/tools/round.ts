import { stopWaiting } from "../../log/answers.js";
import { MAY_HAVE_RUN, OUTPUT_WITHHELD } from "../../log/blocks.js";
import { NONE } from "../../log/plain.js";
import type { Round } from "../../log/turn.js";
import type { PendingCall } from "../../store/store.js";
import { Cancelled, throwIfCancelled, unlessCancelled } from "../../waiting/cancellation.js";
import type { Run } from "../run.js";
import { execute } from "./execute.js";
import { awaitOverdue } from "./overdue.js";
import { type CallPlan, planCall } from "./plan.js";
import { settle } from "./post-tool-use.js";
import { callOf, failed, INTERRUPTED, notRun } from "./results.js";

/**
 * Gates every open call, runs those that may run, and settles their results in call order. Gives the
 * calls that still wait. If it throws, every call has been given a result.
 */
export async function runRound(run: Run, round: Round): Promise<readonly PendingCall[]> {
  const offered = run.offered ?? run.catalog.only(round.offered);
  const plans: CallPlan[] = [];
  let done = 0;
  const runPlanned = async (): Promise<void> => {
    for (const wave of wavesOf(plans.slice(done))) await runWave(run, wave);
    done = plans.length;
  };
  try {
    for (const progress of round.calls.values()) {
      // An approved call is judged again on what the exclusive calls before it have left.
      if (progress.deferred && plans.slice(done).some(isExclusive)) await runPlanned();
      // Even after a cancellation, a subagent further on must be given its ending.
      if (!progress.result)
        await planCall(run, progress, offered).then((plan) => plans.push(plan), unlessCancelled);
    }
    if (!plans.some(({ progress }) => progress.spawned)) throwIfCancelled(run.signal);

    await runPlanned();
    throwIfCancelled(run.signal);
    return plans.flatMap(({ ending }) => (ending?.type === "waiting" ? ending.calls : NONE));
  } catch (thrown) {
    const ran = plans.flatMap(({ call, launch, ending }) =>
      launch && ending?.type === "finished" ? call.id : [],
    );
    const why = thrown instanceof Cancelled ? "the turn was cancelled." : "the turn was stopped.";
    await closeRound(run, why, ran);
    throw thrown;
  }
}

function isExclusive({ launch }: CallPlan): boolean {
  return launch?.tool.definition.exclusive === true;
}

/** Splits the calls, in order, so that an exclusive one is alone. */
function wavesOf(plans: readonly CallPlan[]): CallPlan[][] {
  const waves: CallPlan[][] = [];
  for (const plan of plans) {
    const last = waves.at(-1);
    if (last && !isExclusive(plan) && !isExclusive(last[0] as CallPlan)) last.push(plan);
    else waves.push([plan]);
  }
  return waves;
}

async function runWave(run: Run, wave: readonly CallPlan[]): Promise<void> {
  const blockers = await Promise.all(wave.map(({ launch }) => launch && awaitOverdue(run, launch.tool)));
  for (const [at, plan] of wave.entries()) {
    if (!plan.launch) continue;
    const blocker = blockers[at] && `${blockers[at]} was told to stop and is still running.`;
    const obstacle = run.signal.aborted ? "the turn was cancelled." : blocker;
    if (obstacle) {
      plan.launch = undefined;
      plan.ending = plan.progress.started ? INTERRUPTED : notRun(plan.call.id, obstacle);
    } else run.log({ type: "tool_call", call: plan.call, willRun: true });
  }
  await run.commit("reply");

  // Each ending is noted when it comes, so that an aborted round knows which tools had finished.
  const running = wave.map(async (plan) => {
    plan.ending ??= await execute(run, plan);
  });
  const allEnded = Promise.allSettled(running);
  try {
    for (const [at, plan] of wave.entries()) {
      await running[at];
      // A cancellation costs only the result that was being vetted.
      await settle(run, plan).catch(unlessCancelled);
    }
  } catch (thrown) {
    // Tools are not waited for, but a subagent must let go of its conversation first.
    run.abort();
    await allEnded;
    throw thrown;
  }
}

/**
 * Gives a fixed result to every call that has none, with no hook involved, so that the round is always
 * closed. `ran` has the calls whose output is known but was never vetted.
 */
export async function closeRound(run: Run, why: string, ran: readonly string[] = NONE): Promise<void> {
  const { journal, state } = run;
  // One answer resumes a turn while other calls still wait. If the store fails here, so will the run's last commit.
  if (state.pendingCalls.length > 0 && !journal.failure)
    await stopWaiting(journal, run.signal.aborted).catch(() => {});
  for (const [id, progress] of run.state.round?.calls ?? NONE) {
    if (progress.result) continue;
    const call = callOf(progress);
    const { result, outcome } = progress.started
      ? failed(id, ran.includes(id) ? OUTPUT_WITHHELD : MAY_HAVE_RUN)
      : notRun(id, why);
    if (!progress.isAnnounced) run.log({ type: "tool_call", call, willRun: false });
    run.log({ type: "tool_result", name: call.name, result, outcome });
  }
}
