// Two servers and three workers on a throwaway Postgres (from the folder PG_BIN), all on this Linux machine.
// node bench/cluster.mjs [latency] [throughput] [chaos]
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chaosTest } from "../packages/cluster/harness/chaos.mjs";
import { withFleet } from "../packages/cluster/harness/fleet.mjs";

const MODEL_CALLS = 3;

const turn = (fleet, id, job) =>
  fleet.request(`/conversations/${id}/messages?wait=true`, { prompt: `job ${job}` });
const round = (value) => Number(value.toFixed(1));
const busyMs = () =>
  cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0);

/** The CPU time of each live process, by id. The kernel counts it in hundredths of a second. */
function cpuMsOf(pids) {
  const read = (pid) => {
    try {
      const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
      return [[pid, (Number(fields[11]) + Number(fields[12])) * 10]];
    } catch {
      return [];
    }
  };
  return new Map(pids.flatMap(read));
}

/** From the start of the HTTP request to the first model call, by the monotonic clock that processes share. */
function latency() {
  return withFleet({ leaseMs: 15_000, timesCalls: true }, async (fleet) => {
    const [delays, calls] = [[], []];
    for (const { child } of fleet.workers) child.on("message", ({ calledAt }) => calls.push(calledAt));
    for (let run = 0; run < 120; run++) {
      const sentAt = Number(process.hrtime.bigint()) / 1e6;
      await turn(fleet, `c${run % 40}`, run);
      do await sleep(50);
      while (calls.length < MODEL_CALLS);
      const calledAt = Math.min(...calls.splice(0));
      if (run >= 20) delays.push(calledAt - sentAt);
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
    const pidsOf = (members) => members.map(({ child }) => child.pid);
    const cpu = () =>
      [
        pidsOf(fleet.servers),
        pidsOf(fleet.workers),
        psql("select pid from pg_stat_activity").split("\n"),
      ].map(cpuMsOf);

    await run("warm", 10);
    const [before, cpuBefore, busyBefore, started] = [totals(), cpu(), busyMs(), performance.now()];
    await run("c", 10);
    const [elapsedMs, busy] = [performance.now() - started, busyMs() - busyBefore];
    const [servers, workers, postgres] = cpu().map((now, index) =>
      round([...now].reduce((sum, [pid, ms]) => sum + ms - (cpuBefore[index].get(pid) ?? 0), 0) / 1000),
    );
    const [commits, wal, stored] = totals().map((total, index) => (total - before[index]) / 1000);
    return {
      turnsPerSecond: round(1_000_000 / elapsedMs),
      machineBusyPercent: round((100 * busy) / elapsedMs / cpus().length),
      cpuMsPerTurn: { servers, workers, postgres, wholeMachine: round(busy / 1000) },
      perTurn: { commits: round(commits), walKB: round(wal / 1000), storedKB: round(stored / 1000) },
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
