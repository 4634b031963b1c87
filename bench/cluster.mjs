// Two servers and three workers on a throwaway Postgres (from the folder PG_BIN), all on this machine.
// node bench/cluster.mjs [latency] [throughput] [chaos]
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chaosTest } from "../packages/cluster/harness/chaos.mjs";
import { withFleet } from "../packages/cluster/harness/fleet.mjs";

const turn = (fleet, id, job) =>
  fleet.request(`/conversations/${id}/messages?wait=true`, { prompt: `job ${job}` });
const round = (value) => Number(value.toFixed(1));
const busyMs = () =>
  cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0);

/** From the start of the HTTP request to the first model call. */
function latency() {
  return withFleet({ leaseMs: 15_000, timesCalls: true }, async (fleet) => {
    const delays = [];
    for (let run = 0; run < 120; run++) {
      const waiting = new AbortController();
      const calls = fleet.workers.map(({ child }) => once(child, "message", { signal: waiting.signal }));
      const sentAt = performance.timeOrigin + performance.now();
      const [[{ calledAt }]] = await Promise.all([Promise.race(calls), turn(fleet, `c${run % 40}`, run)]);
      waiting.abort();
      if (run >= 20) delays.push(calledAt - sentAt);
      await sleep(50);
    }
    delays.sort((a, b) => a - b);
    return { medianMs: round(delays[50]), p95Ms: round(delays[95]) };
  });
}

/** Each turn has three model calls and three tool calls, none of which takes any time. */
function throughput() {
  return withFleet({ leaseMs: 15_000 }, async (fleet) => {
    const psql = (sql) =>
      String(execFileSync(join(process.env.PG_BIN, "psql"), [fleet.postgres.url, "-Atc", sql]));
    const totals = () =>
      psql(`select pg_current_xact_id(), pg_current_wal_lsn() - '0/0', sum(pg_total_relation_size(oid))
        from pg_class where relkind = 'r' and relname like 'vellum\\_%' and relname <> 'vellum_receipts'`)
        .split("|")
        .map(Number);
    const run = (name, turnsEach) =>
      Promise.all(
        Array.from({ length: 100 }, async (_, index) => {
          for (let count = 0; count < turnsEach; count++) await turn(fleet, `${name}${index}`, count);
        }),
      );
    await run("warm", 3);
    const [before, busyBefore, started] = [totals(), busyMs(), performance.now()];
    await run("c", 10);
    const [elapsedMs, busy] = [performance.now() - started, busyMs() - busyBefore];
    const [commits, wal, stored] = totals().map((total, index) => (total - before[index]) / 1000);
    return {
      turnsPerSecond: round(1_000_000 / elapsedMs),
      machineBusyPercent: round((100 * busy) / elapsedMs / cpus().length),
      perTurn: {
        cpuMs: round(busy / 1000),
        commits: round(commits),
        walKB: round(wal / 1000),
        storedKB: round(stored / 1000),
      },
    };
  });
}

async function chaos() {
  const { problems, counts } = await chaosTest({
    conversations: 200,
    turnsEach: 10,
    faults: 21,
    leaseMs: 3000,
    seed: 1,
    timeoutMs: 600_000,
  });
  if (problems.length > 0) process.exitCode = 1;
  return { ...counts, problems };
}

const parts = { latency, throughput, chaos };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}`);
for (const name of chosen) {
  if (!Object.hasOwn(parts, name)) throw new Error(`Choose from: ${Object.keys(parts).join(", ")}.`);
  console.log(name, await parts[name]());
}
