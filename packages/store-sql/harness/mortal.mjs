// What a process of the crash test is given, with a store and a pause at any of whose points it may die.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sqliteStore } from "../dist/index.js";
import { seededRandom } from "./workload.mjs";

const { folder, round, seed, dieAt, onlyRecover } = JSON.parse(process.argv[2]);

export { onlyRecover, round };
export const ledger = join(folder, "ledger");
export const random = seededRandom(seed);

let points = 0;
function point() {
  if (++points === dieAt) process.kill(process.pid, "SIGKILL");
}

/** There is a point just before each write and just after it. */
export const store = sqliteStore(join(folder, "agent.db"));
const WRITES =
  "log.append inbox.send approvals.answer suspensions.answer leases.release timers.add timers.fire values.write";
for (const path of WRITES.split(" ")) {
  const [table, method] = path.split(".");
  const write = store[table][method];
  store[table][method] = (...args) => {
    point();
    return write(...args).finally(point);
  };
}

export async function pause() {
  point();
  if (random() < 0.3) await sleep(1);
}
