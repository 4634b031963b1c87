import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { describe, onTestFinished, test } from "vitest";

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "vellum-store-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const tempFile = () => join(tempFolder(), "agent.db");

/** Without the variable, the tests are skipped and say so; under REQUIRE_SERVICES=1 they fail. */
export function describeWith(variable, name, tests) {
  if (process.env[variable]) return describe(name, tests);
  if (process.env.REQUIRE_SERVICES === "1") {
    return test(name, () => Promise.reject(new Error(`${variable} is not set.`)));
  }
  process.stderr.write(`Skipping "${name}": ${variable} is not set.\n`);
  return describe.skip(`${name} (needs ${variable})`, tests);
}

export async function runSql(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** The URL of an empty schema, dropped after the test. */
export async function tempSchema() {
  const url = new URL(process.env.TEST_DATABASE_URL);
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await runSql(url.href, `create schema ${name}`);
  onTestFinished(() => runSql(process.env.TEST_DATABASE_URL, `drop schema ${name} cascade`));
  url.searchParams.set("options", `-c search_path=${name}`);
  return url.href;
}

/** The URL of an empty database, dropped after the test. */
export async function tempDatabase(settings = "") {
  const url = new URL(process.env.TEST_DATABASE_URL);
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await runSql(url.href, `create database ${name} ${settings}`);
  onTestFinished(() => runSql(process.env.TEST_DATABASE_URL, `drop database ${name} with (force)`));
  url.pathname = name;
  return url.href;
}

export async function opened(store) {
  await store.open();
  onTestFinished(() => store.close());
  return store;
}

const built = (name) => JSON.stringify(new URL(`../../${name}/dist/index.js`, import.meta.url).href);

/** Runs a module in another process, with the built packages in scope, and gives the JSON that it prints. */
export async function inChild(source, { fileSizeLimit = "unlimited", under = [] } = {}) {
  const imports = `
    import { createRuntime } from ${built("runtime")};
    import { postgresStore, sqliteStore } from ${built("store-sql")};
    import { scriptedProvider } from ${built("testing")};`;
  const shell = `ulimit -f ${fileSizeLimit}; exec "$0" --input-type=module -e "$1"`;
  const [program, ...args] = [...under, "sh", "-c", shell, process.execPath, imports + source];
  const { stdout } = await promisify(execFile)(program, args);
  return JSON.parse(stdout);
}
