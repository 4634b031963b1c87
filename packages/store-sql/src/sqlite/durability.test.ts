import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, test } from "vitest";
import { entry } from "../../../testing/src/store-suite/samples.js";
import { append, begin } from "../../../testing/src/store-suite/steps.js";
import { inChild, opened, tempFile, tempFolder } from "../databases.fixture.js";
import { sqliteStore } from "../index.js";

const onSmallDisk = (folder, bytes) => [
  "bwrap",
  "--dev-bind",
  "/",
  "/",
  "--size",
  `${bytes}`,
  "--tmpfs",
  folder,
];
const canMount = spawnSync("bwrap", ["--dev-bind", "/", "/", "true"]).status === 0;

function descriptorsOf(file) {
  const fds = existsSync("/proc/self/fd") ? readdirSync("/proc/self/fd") : [];
  const inodeOf = (path) => statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
  return fds.filter((fd) => inodeOf(`/proc/self/fd/${fd}`) === inodeOf(file)).length;
}

test("the file is written by a SQLite that has no WAL-reset bug", async () => {
  const file = tempFile();
  await (await opened(sqliteStore(file))).close();
  const lastWritersVersion = readFileSync(file).readUInt32BE(96);
  expect(lastWritersVersion).toBeGreaterThanOrEqual(3_051_003);
});

test("once other code has dropped the file's locks, no write is acknowledged and then lost", async () => {
  const file = tempFile();
  const store = await opened(sqliteStore(file));
  const lease = await begin(store, "c");
  const inAnotherProcess = () =>
    inChild(`const store = sqliteStore(${JSON.stringify(file)});
      await store.open();
      console.log(JSON.stringify((await store.log.read("c", {})).length));
      await store.close();`);
  readFileSync(file);
  await inAnotherProcess();
  await append(store, lease, { entries: [entry(1)] });
  readFileSync(`${file}-shm`);
  await inAnotherProcess();
  await expect(append(store, lease, { entries: [entry(2)] })).rejects.toMatchObject({
    code: "store_failed",
    message: expect.stringContaining("locks"),
  });
  expect(await inAnotherProcess()).toBe(1);
});

test.runIf(canMount || process.env.REQUIRE_SERVICES === "1")(
  "erasing needs no room on the disk, and fails no write",
  async () => {
    const folder = tempFolder();
    const { failures, warnings, leastFree, owed } = await inChild(
      `import { readFileSync, statfsSync } from "node:fs";
      const warnings = [];
      process.on("warning", ({ message }) => warnings.push(message));
      const store = sqliteStore(${JSON.stringify(`${folder}/agent.db`)});
      await store.open();
      const put = (key, length) => store.values.write("p", [{ key, value: "x".repeat(length) }]);
      for (let n = 0; n < 40; n++) await put("old" + n, 100_000);
      await store.conversations.delete("all");
      let [failures, leastFree] = [0, Infinity];
      for (let n = 0; n < 150; n++) {
        await put("new" + n, 2000).catch(() => failures++);
        await new Promise((resolve) => setTimeout(resolve, 10));
        const { bavail, bsize } = statfsSync(${JSON.stringify(folder)});
        leastFree = Math.min(leastFree, bavail * bsize);
      }
      await store.close();
      const owed = readFileSync(${JSON.stringify(`${folder}/agent.db`)}).readUInt32BE(60);
      console.log(JSON.stringify({ failures, warnings, leastFree, owed }));`,
      { under: onSmallDisk(folder, 9_000_000) },
    );
    expect(failures).toBe(0);
    expect(leastFree).toBeGreaterThan(0);
    expect({ warnings, owed }).toEqual({ warnings: [], owed: 0 });
  },
);

test("erasing costs its own store no write, and keeps no descriptor of the file", async () => {
  const file = tempFile();
  const store = await opened(sqliteStore(file, { busyTimeoutMs: 0 }));
  const lease = await begin(store, "c");
  await append(store, lease, { entries: [entry(1, { text: "x".repeat(2_000_000) })] });
  const before = descriptorsOf(file);
  await store.conversations.delete({ id: "none" });
  for (let seq = 2, until = Date.now() + 800; Date.now() < until; seq++) {
    await append(store, lease, { entries: [entry(seq)], status: "running", turnId: "t1" });
  }
  await store.close();
  expect(descriptorsOf(file)).toBeLessThanOrEqual(before);
  const owedWipes = readFileSync(file).readUInt32BE(60);
  expect(owedWipes).toBe(0);
});

test("a file whose pages could be mistaken is not wiped, and the process warns", async () => {
  const file = tempFile();
  const store = await opened(sqliteStore(file));
  new DatabaseSync(file).exec("pragma auto_vacuum = full; vacuum");
  const warned = once(process, "warning");
  await store.conversations.delete("all");
  await store.close();
  expect((await warned)[0].message).toMatch(/Stray copies.*auto_vacuum/);
});

test.runIf(existsSync("/proc/locks"))(
  "a thread that erases and ends leaves the process its locks",
  async () => {
    const file = tempFile();
    const store = await opened(sqliteStore(file));
    await begin(store, "c");
    const locks = () => readFileSync("/proc/locks", "utf8").split(`:${statSync(file).ino} `).length - 1;
    const erase = `
    const { sqliteStore } = await import(${JSON.stringify(new URL("../../dist/index.js", import.meta.url))});
    const store = sqliteStore(${JSON.stringify(file)});
    await store.open();
    await store.conversations.delete("all");
    await store.close();`;
    await once(new Worker(`(async () => {${erase}})()`, { eval: true, execArgv: [] }), "exit");
    expect(locks()).toBe(1);
    expect(new DatabaseSync(file).prepare("pragma user_version").get()).toEqual({ user_version: 0 });
  },
);

describe("in a file that owes a wipe", () => {
  /** Gives the file, and where the page that holds its one value begins. `edit` is given that page. */
  async function owing(edit) {
    const file = tempFile();
    await inChild(`const store = sqliteStore(${JSON.stringify(file)});
      await store.open();
      await store.values.write("p", [{ key: "k", value: "<KEPT>" }]);
      await store.close();
      console.log(0);`);
    const bytes = readFileSync(file);
    const start = bytes.indexOf("<KEPT>") & ~4095;
    edit(bytes.subarray(start, start + 4096));
    bytes.writeUInt32BE(1, 60);
    writeFileSync(file, bytes);
    return { file, start };
  }
  const wipe = (file) => `const store = sqliteStore(${JSON.stringify(file)});
    await store.open();
    await store.close();
    console.log(0);`;

  test("a stray copy goes, even if it moves to a part that has been wiped", async () => {
    const { file, start } = await owing((page) => page.write("<STRAY>", 1000));
    // SQLite does this when a write splits a page, and it renumbers the neighbours.
    await inChild(`import fs from "node:fs";
      import { syncBuiltinESMExports } from "node:module";
      const { fdatasync } = fs;
      let syncs = 0;
      fs.fdatasync = (fd, done) => (syncs++ || fs.writeSync(fd, "<STRAY>", ${start + 1000}), fdatasync(fd, done));
      syncBuiltinESMExports();
      ${wipe(file)}`);
    expect(readFileSync(file, "latin1").match(/<KEPT>|<STRAY>/g)).toEqual(["<KEPT>"]);
  });

  test("a page with a damaged header keeps its rows, for recovery", async () => {
    const { file } = await owing((page) => page.writeUInt16BE(0, 5));
    await inChild(wipe(file));
    expect(readFileSync(file).includes("<KEPT>")).toBe(true);
  });
});

test("once the file's locks are gone, a deletion rebuilds nothing over what others have stored", async () => {
  const file = tempFile();
  const store = await opened(sqliteStore(file));
  await begin(store, "c");
  await store.values.write("p", [{ key: "big", value: "x".repeat(3_000_000), conversationId: "c" }]);
  await store.conversations.delete("all");
  readFileSync(file);
  readFileSync(`${file}-shm`);
  // Synchronous, so that this store's scrub comes afterwards.
  const inAnotherProcess = (statement) => {
    const source = `const db = new (require("@photostructure/sqlite").DatabaseSync)(${JSON.stringify(file)});
      db.exec(${JSON.stringify(statement)});
      db.close();`;
    return spawnSync(process.execPath, ["-e", source], { cwd: new URL("../..", import.meta.url) }).status;
  };
  expect(inAnotherProcess("select * from vellum_schema")).toBe(0);
  const before = readFileSync(file);
  const warned = once(process, "warning");
  await store.close();
  expect(readFileSync(file).equals(before)).toBe(true);
  expect((await warned)[0].message).toContain("locks");
});
