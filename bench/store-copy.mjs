// Times copyStore from SQLite to Postgres and back: TEST_DATABASE_URL=... node bench/store-copy.mjs [megabytes]
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { copyStore, sqliteStore } from "../packages/store-sql/dist/index.js";
import { cpuNow, rounded, times } from "./measure.mjs";

const [megabytes = "100", fileToFill] = process.argv.slice(2);

/** Conversations of 100 entries, which are 900 bytes on average. */
async function fill(file) {
  const store = sqliteStore(file);
  await store.open();
  const entry = (n) => ({
    seq: n + 1,
    type: "message",
    turnId: `t${n >> 4}`,
    text: randomBytes(30 + 12 * n).toString("base64"),
  });
  for (let n = 0; statSync(file).size < megabytes * 1e6; n++) {
    const conversation = {
      id: `c${n}`,
      incarnation: "i",
      userId: `u${n % 100}`,
      metadata: { n },
      parentId: null,
    };
    await store.conversations.create(conversation, times(100, entry));
  }
  await store.close();
}

async function time(label, from, to) {
  const [began, cpu] = [performance.now(), cpuNow()];
  const { rows } = await copyStore(from, to);
  const [seconds, cpuSeconds] = [(performance.now() - began) / 1e3, (cpuNow() - cpu) / 1e6].map(rounded);
  console.log(label, { rows, seconds, cpuSeconds, peakMB: rounded(process.resourceUsage().maxRSS / 1e3) });
}

if (fileToFill) {
  await fill(fileToFill);
} else {
  const { Client } = createRequire(new URL("../packages/store-sql/", import.meta.url))("pg");
  const [folder, url] = [mkdtempSync(join(tmpdir(), "copy-bench-")), new URL(process.env.TEST_DATABASE_URL)];
  const [admin, schema] = [new Client(url.href), `bench_copy_${process.pid}`];
  await admin.connect();
  await admin.query(`create schema ${schema}`);
  url.searchParams.set("options", `-c search_path=${schema}`);
  try {
    execFileSync(process.execPath, [fileURLToPath(import.meta.url), megabytes, join(folder, "first.db")]);
    await time("SQLite to Postgres", join(folder, "first.db"), url.href);
    await time("Postgres to SQLite", url.href, join(folder, "second.db"));
  } finally {
    await admin.query(`drop schema ${schema} cascade`);
    await admin.end();
    rmSync(folder, { recursive: true });
  }
}
