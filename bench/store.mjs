// Times the stores alone: node bench/store.mjs [conversations]. With TEST_DATABASE_URL it times Postgres too.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { postgresStore, sqliteStore } from "../packages/store-sql/dist/index.js";

const COUNT = Number(process.argv[2] ?? 100_000);
const TEXT = "The quick brown fox jumps over the lazy dog. ".repeat(8);
const folder = mkdtempSync(join(tmpdir(), "vellum-bench-"));

const conversation = (id, userId = null) => ({
  id,
  incarnation: randomUUID(),
  userId,
  metadata: {},
  parentId: null,
});
const entry = (seq, text = TEXT) => ({ seq, type: "message", turnId: `turn-${seq >> 4}`, text });
const commit = (entries) => ({ entries, status: "running", turnId: "turn", checkpointSeq: 0 });

async function time(label, runs, action) {
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  for (let run = 0; run < runs; run++) await action(run);
  const { user, system } = process.cpuUsage(cpu);
  const columns = [(performance.now() - started) / runs, (user + system) / 1000 / runs];
  console.log(label.padEnd(44), ...columns.map((ms) => ms.toFixed(3).padStart(11)));
}

async function measure(name, store, settle = () => {}) {
  console.log(`\n${name}`.padEnd(45), "wall ms".padStart(11), "CPU ms".padStart(11));
  await store.open();
  const { conversations, leases, log, inbox, feed, values, approvals } = store;
  const begin = async (id) => {
    await conversations.create(conversation(id, "owner"), []);
    return (await leases.acquire(id, 3_600_000)).lease;
  };
  const lease = await begin("long");
  let seq = 0;
  const step = async () => {
    await log.append(lease, commit([entry(++seq), entry(++seq), entry(++seq)]));
    await log.append(lease, commit([entry(++seq), entry(++seq)]));
  };
  for (let run = 0; run < 500; run++) await step();
  await time("a step's two appends", 2000, step);
  await time(`read ${seq.toLocaleString("en")} entries`, 5, () => log.read("long", {}));
  for (let run = 0; run < 20; run++) await begin(`doomed-${run}`);
  await time("delete a conversation", 20, (run) => conversations.delete({ id: `doomed-${run}` }));

  const idOf = (index) => `conversation-${index}`;
  await time(`create ${COUNT.toLocaleString("en")} conversations (10 at a time)`, COUNT / 10, (run) =>
    Promise.all(
      Array.from({ length: 10 }, (_, n) =>
        conversations.create(conversation(idOf(run * 10 + n), `user-${run % 5000}`), [entry(1), entry(2)]),
      ),
    ),
  );
  await settle();
  const [middle] = (await conversations.list({ limit: COUNT / 2 })).slice(-1);
  const item = (run) => ({ kind: "send", id: `s${run}`, turnId: `t${run}`, content: [], options: {} });
  await time("a step's two appends", 1000, step);
  await time("send", 200, (run) => inbox.send(conversation(idOf(run * 10), `user-${run}`), item(run), 1000));
  await time("list the latest 50", 200, () => conversations.list({ limit: 50 }));
  await time("list 50 from the middle", 200, () => conversations.list({ after: middle, limit: 50 }));
  await time("list one user's", 200, (run) => conversations.list({ userId: `user-${run}`, limit: 50 }));
  await time("find the 200 unattended", 50, () => conversations.unattended());
  await time("poll for cancellations", 200, () => inbox.cancelled());
  await time("cancel", 200, (run) => inbox.cancel({ kind: "cancel", id: `c${run}`, turnId: `t${run}` }));
  await time("list approvals", 200, () => approvals.list({}));
  await time("read one turn of a long log", 200, (run) => log.read("long", { turnId: `turn-${run}` }));
  const keys = Array.from({ length: COUNT }, (_, n) => ({ key: `key/${n}`, value: n }));
  await time(`write ${COUNT.toLocaleString("en")} values`, 1, () => values.write("p", keys));
  await time("scan 50 values from the middle", 200, () =>
    values.scan("p", { prefix: "key/", after: "key/5", limit: 50 }),
  );
  await time("delete a conversation", 20, (run) => conversations.delete({ id: idOf(run) }));
  await time("erase a user", 20, (run) => conversations.delete({ userId: `user-${run}` }));

  await time("append a 50 MB entry", 1, () => log.append(lease, commit([entry(++seq, "x".repeat(50e6))])));
  await time("read it", 1, () => log.read("long", { after: seq - 1 }));
  await time("a step's two appends after it", 200, step);
  await time("delete everything", 1, () => conversations.delete("all"));
  await settle();
  await time("read one user's feed", 200, (run) =>
    feed.read({ userId: `user-${run}`, after: null, limit: 500 }),
  );
  await time("close", 1, () => store.close());
}

function startUp() {
  const built = (name) => JSON.stringify(new URL(`../packages/${name}/dist/index.js`, import.meta.url).href);
  const source = `await import(${built("runtime")}); const started = performance.now();
    await (await import(${built("store-sql")})).sqliteStore(process.argv[1]).open();
    console.log(performance.now() - started);`;
  const args = ["--input-type=module", "-e", source, join(folder, "start.db")];
  const times = Array.from({ length: 9 }, () => Number(execFileSync(process.execPath, args)));
  console.log(`Import and open SQLite: ${times.sort((a, b) => a - b)[4].toFixed(0)} ms (median of 9)`);
}

async function onPostgres(url) {
  const pg = createRequire(new URL("../packages/store-sql/package.json", import.meta.url))("pg");
  const schema = `bench_${process.pid}`;
  url.searchParams.set("options", `-c search_path=${schema}`);
  const client = new pg.Client(url.href);
  await client.connect();
  await client.query(`create schema ${schema}`);
  try {
    // Autovacuum would do this within a minute of so large a change.
    const analyse = () => client.query("analyze vellum_conversations, vellum_log, vellum_feed");
    await measure("Postgres (CPU is the client's)", postgresStore(url.href), analyse);
  } finally {
    await client.query(`drop schema ${schema} cascade`);
    await client.end();
  }
}

try {
  startUp();
  await measure("SQLite", sqliteStore(join(folder, "bench.db")));
  if (process.env.TEST_DATABASE_URL) await onPostgres(new URL(process.env.TEST_DATABASE_URL));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
