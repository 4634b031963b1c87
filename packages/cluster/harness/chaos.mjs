import { setTimeout as sleep } from "node:timers/promises";
import { createRuntime } from "../../runtime/dist/index.js";
import { postgresStore } from "../../store-sql/dist/index.js";
import {
  audit,
  note,
  readLedger,
  seededRandom,
  shouldApprove,
  workload,
} from "../../store-sql/harness/workload.mjs";
import { withFleet } from "./fleet.mjs";

/**
 * Sends turns over HTTP while workers are killed and frozen and Postgres crashes once, then audits them.
 * Faults are spaced by the work done, so they meet running turns on any machine.
 */
export function chaosTest({ conversations, turnsEach, faults, leaseMs, seed, timeoutMs }) {
  return withFleet({ leaseMs, pauseMs: 20 }, async (fleet) => {
    const random = seededRandom(seed);
    const store = postgresStore(fleet.postgres.url);
    const runtime = await createRuntime({ ...workload(fleet.ledger, () => {}), store });
    const deadline = Date.now() + timeoutMs;
    const state = { isSent: false, isOver: false };

    async function converse(_, index) {
      for (let count = 0; count < turnsEach; count++) {
        const prompt = `job ${index}.${count}${random() < 0.25 ? " ask" : ""}`;
        const body = { prompt, whenBusy: "wait", whenPending: "queue" };
        const ids = await fleet.request(`/conversations/c${index}/messages`, body, {
          "idempotency-key": `k${count}`,
        });
        note(fleet.ledger, { accepted: prompt, ...ids });
        await sleep(random() * leaseMs);
      }
    }

    async function answer(approval) {
      const approve = shouldApprove(approval);
      if (approve) note(fleet.ledger, { approving: approval.call.input.key });
      await fleet.request(`/approvals/${approval.id}`, { approve });
      note(fleet.ledger, { answered: approval.id, approve, conversationId: approval.conversationId });
    }

    async function answerUntilIdle() {
      while (Date.now() < deadline) {
        await Promise.all((await fleet.request("/approvals")).approvals.map(answer));
        const finished = await store.feed.read({ after: null, limit: conversations * turnsEach });
        if (state.isSent && finished.length === conversations * turnsEach) break;
        await sleep(250);
      }
      state.isOver = true;
    }

    try {
      const started = performance.now();
      const sending = Promise.all(Array.from({ length: conversations }, converse)).then(() => {
        state.isSent = true;
      });
      const toolRuns = conversations * turnsEach * 3;
      const disturbing = disturb(fleet, { faults, toolRuns, leaseMs, random, state });
      const [done] = await Promise.all([disturbing, sending, answerUntilIdle()]);
      const seconds = Math.round((performance.now() - started) / 1000);
      const { problems, counts } = await audit(fleet.ledger, runtime);
      if (fleet.crashed() > 0) problems.push(`${fleet.crashed()} processes ended by themselves`);
      return { problems, counts: { ...counts, ...done, seconds } };
    } finally {
      state.isOver = true;
      await runtime.close();
    }
  });
}

async function disturb(fleet, { faults, toolRuns, leaseMs, random, state }) {
  const done = { kills: 0, freezes: 0, restarts: 0 };
  /** One for each worker: settles when it is back at work. */
  const recoveries = fleet.workers.map(() => undefined);
  const ranSoFar = () => readLedger(fleet.ledger).filter(({ ran }) => ran).length;

  async function kill(index) {
    done.kills++;
    fleet.workers[index].child.kill("SIGKILL");
    fleet.workers[index] = await fleet.start("worker");
  }

  /** It wakes after its leases have expired and the sweep has passed them on. */
  async function freeze(index) {
    done.freezes++;
    const { child } = fleet.workers[index];
    child.kill("SIGSTOP");
    await sleep(leaseMs + 2500);
    child.kill("SIGCONT");
  }

  async function restart() {
    done.restarts++;
    await Promise.all(starts);
    await fleet.postgres.stop("immediate");
    await fleet.postgres.start();
  }

  const starts = [];
  const first = Math.floor(random() * 3);
  for (let fault = 0; fault < faults; fault++) {
    while (!state.isOver && ranSoFar() < (toolRuns * (fault + 0.5)) / (faults + 1)) await sleep(faults * 10);
    if (state.isOver) break;
    const index = (first + fault) % 3;
    if (fault === Math.floor(faults / 2)) await restart();
    else {
      await recoveries[index];
      const isKill = done.kills <= done.freezes;
      recoveries[index] = isKill ? kill(index) : freeze(index);
      if (isKill) starts.push(recoveries[index]);
    }
  }
  await Promise.all(recoveries);
  return done;
}
