// What pending notices cost an idle process, and how late a due one starts:
// node bench/timers.mjs [sqlite | memory | a Postgres URL] [pending]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createRuntime, memoryStore } from "../packages/runtime/dist/index.js";
import { postgresStore, sqliteStore } from "../packages/store-sql/dist/index.js";
import { scriptedProvider } from "../packages/testing/dist/index.js";

const [kind = "sqlite", pending = 100_000] = process.argv.slice(2);
const IDLE_MS = 30_000;
const DAY_MS = 86_400_000;
const folder = mkdtempSync(join(tmpdir(), "vellum-timers-"));
const memory = memoryStore();
const stores = { sqlite: () => sqliteStore(join(folder, "agent.db")), memory: () => memory };
const open = () =>
  createRuntime({
    profiles: { main: { provider: scriptedProvider(() => "Noted.") } },
    store: stores[kind]?.() ?? postgresStore(kind),
  });

async function idlePercent() {
  const runtime = await open();
  runtime.autoResume();
  await sleep(10_000);
  const before = process.cpuUsage();
  await sleep(IDLE_MS);
  const { user, system } = process.cpuUsage(before);
  await runtime.close();
  return Number(((user + system) / 10 / IDLE_MS).toFixed(2));
}

const idleWithNone = await idlePercent();
let runtime = await open();
const ids = Array.from({ length: 1_000 }, (_, at) => `c${at}`);
await Promise.all(ids.map((id) => runtime.conversations.create({ id })));
for (let done = 0; done < pending; done += ids.length) {
  await Promise.all(
    ids.map((id, at) => runtime.notify(id, "Later.", { at: Date.now() + DAY_MS + at }).accepted),
  );
}
await runtime.close();
const idleWithAll = await idlePercent();

// One runtime stores the notices, and another finds them.
runtime = await open();
const dueAt = new Map(ids.slice(0, 40).map((id, at) => [id, Date.now() + 3_000 + at * 137]));
for (const [id, at] of dueAt) await runtime.notify(id, "Now.", { at }).accepted;
await runtime.close();
runtime = await open();
const late = [];
runtime.subscribe(
  ({ type, conversationId, at }) => type === "turn_started" && late.push(at - dueAt.get(conversationId)),
);
runtime.autoResume();
while (late.length < dueAt.size) await sleep(100);
await runtime.conversations.clear();
await runtime.close();
rmSync(folder, { recursive: true });

late.sort((a, b) => a - b);
const lateMs = { least: late[0], median: late[late.length >> 1], most: late.at(-1) };
console.log({ pending: Number(pending), percentOfCore: { idleWithNone, idleWithAll }, lateMs });
