import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync as Database } from "@photostructure/sqlite";
import { createRuntime } from "../../runtime/dist/index.js";
import { sqliteStore } from "../dist/index.js";
import * as waiting from "./waiting.mjs";
import * as approvals from "./workload.mjs";

const SCENARIOS = {
  approvals: { ...approvals, victim: "./crash-victim.mjs" },
  waiting: { ...waiting, victim: "./waiting-victim.mjs" },
};

/**
 * Kills one process after another on one SQLite file, lets a last one recover, and audits the result.
 * Half die at a random one of their writes, hooks, model calls or tools; half at a random moment.
 */
export async function crashTest({ kills, seed, scenario = "approvals" }) {
  const { victim } = SCENARIOS[scenario];
  const folder = mkdtempSync(join(tmpdir(), "vellum-crash-"));
  const random = approvals.seededRandom(seed);
  const upTo = (limit) => Math.ceil(random() * limit);
  try {
    for (let round = 0; round < kills; round++) {
      const death = round % 2 === 0 ? { dieAt: upTo(250) } : { killAfterMs: upTo(250) };
      await live({ victim, folder, round, seed: upTo(1e6), ...death }, "SIGKILL");
    }
    await live({ victim, folder, round: kills, seed, onlyRecover: true }, 0);
    return await inspect(folder, SCENARIOS[scenario]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function live(settings, expectedEnd) {
  const child = fork(new URL(settings.victim, import.meta.url), [JSON.stringify(settings)], {
    execArgv: [],
    timeout: 50_000,
  });
  if (settings.killAfterMs) {
    child.once("message", () => setTimeout(() => child.kill("SIGKILL"), settings.killAfterMs));
  }
  const [code, signal] = await once(child, "exit");
  if ((signal ?? code) !== expectedEnd) {
    throw new Error(`Process ${settings.round} ended with ${signal ?? code}.`);
  }
}

async function inspect(folder, { workload, audit }) {
  const [file, ledger] = [join(folder, "agent.db"), join(folder, "ledger")];
  const runtime = await createRuntime({ ...workload(ledger, () => {}), store: sqliteStore(file) });
  const report = await audit(ledger, runtime).finally(() => runtime.close());
  const { integrity_check: integrity } = new Database(file).prepare("pragma integrity_check").get();
  if (integrity !== "ok") report.problems.push(integrity);
  return report;
}
