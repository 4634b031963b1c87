import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test } from "vitest";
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
