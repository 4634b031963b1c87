import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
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
