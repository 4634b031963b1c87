import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "@vellumai/plugin-api";
import { sqliteStore } from "@vellumai/store-sql";
import { expect, test } from "vitest";
import { agent } from "./agent.fixture.js";
import permissions, { type PermissionsOptions } from "./index.js";
import { contextFor, decider, projectDir } from "./permissions.fixture.js";

const write = (path: string, content = "text") => ({ path, content });
const ASKS = /^Asks/;

test("by default, low risk runs and the rest asks each time", async () => {
  const { call, answer } = await agent({});
  expect(await call("list_files", {})).toMatch(/^Nothing found/);
  expect(await call("mail", {})).toBe("Asks: mail with no input");
  expect(await answer(false)).toBe("Sent.");
  expect(await call("mail", {})).toMatch(ASKS);
});

test("a low-risk call with no rule is decided at once, without a store", () => {
  const { hooks } = permissions({ allow: ["lookup"], deny: [{ tool: "shell", command: "rm" }] });
  const context = contextFor("lookup", {}, "low", ".");
  expect(hooks?.["pre-tool-use"]?.(context)).toBeUndefined();
  expect(context.decision).toEqual({ type: "approve" });
});

test("deny comes before ask, and ask before allow and low risk", async () => {
  const ask = [{ path: ["*.lock", "*.key"] }];
  const { call } = await agent({ allow: ["*_file"], ask, deny: [{ path: "*.key", reason: "No keys." }] });
  expect(await call("write_file", write("a.txt"))).toBe("Created a.txt.");
  expect(await call("write_file", write("a.lock"))).toMatch(ASKS);
  expect(await call("read_file", { path: "a.lock" })).toMatch(ASKS);
  expect(await call("write_file", write("a.key"))).toMatch(/^Not run:.*No keys/);
});

test("a deny or ask rule holds for the default of an argument that is left out", async () => {
  const deploy = {
    name: "deploy",
    defaultRiskLevel: "low",
    input_schema: { type: "object", properties: { env: { default: "prod" } } },
    execute: () => "Deployed.",
  } as const;
  const [rule, gate] = [{ input: { env: "prod" } }, { name: "deploying", tools: [deploy] }];
  const { call } = await agent({ deny: [rule] }, { gate });
  expect(await call("deploy", {})).toMatch(/^Not run: Denied/);
  expect(await call("deploy", { env: "dev" })).toBe("Deployed.");
  expect(await (await agent({ ask: [rule] }, { gate })).call("deploy", {})).toMatch(ASKS);
});

test("read-only mode overrides allow rules", async () => {
  const { call } = await agent({ readOnly: true, allow: ["*"] });
  expect(await call("write_file", write("a"))).toMatch(/^Not run:.*Read-only/);
  expect(await call("shell", { command: "true" })).toMatch(/^Not run:.*Read-only/);
  expect(await call("list_files", {})).toMatch(/^Nothing found/);
});

test("a search leaves out what may not be read", async () => {
  const deny = [{ tool: "read_file", path: [".env", "private/**"] }];
  const { call, dir } = await agent(
    { deny, ask: [{ path: "*.key" }] },
    { dir: projectDir("a [b] (c) + {d}") },
  );
  for (const folder of ["src", "Private"]) mkdirSync(join(dir, folder));
  for (const path of [".env", "src/.ENV", "Private/a", "src/a.key", "src/a.ts"]) {
    writeFileSync(join(dir, path), "hit");
  }
  expect(await call("search_files", { pattern: "hit", exclude: [] })).toBe("src/a.ts:1:hit");
  expect(await call("search_files", { pattern: "hit", path: ".env" })).toMatch(/^Not run/);
});

test("always allowing a write covers that file, in that conversation", async () => {
  const { call, answer, dir } = await agent({});
  expect(await call("write_file", write("./a"))).toBe('Asks: write_file with path "a"');
  await answer(true);
  expect(await call("write_file", write(join(dir, "a"), "more"))).toBe("Replaced a.");
  expect(await call("write_file", write("b"))).toMatch(ASKS);
  expect(await call("write_file", write("a", "other"), "another")).toMatch(ASKS);
  expect(readFileSync(join(dir, "a"), "utf8")).toBe("more");
});

test("always allowing a command covers that command, however long", async () => {
  const { call, answer } = await agent({});
  for (const command of ["echo a", `echo ${"a".repeat(2000)}`]) {
    await call("shell", { command });
    await answer(true);
    expect(await call("shell", { command })).toMatch(/^a+\n$/);
    expect(await call("shell", { command: `${command} b` })).toMatch(ASKS);
  }
});

test("rememberBy widens a scope, but not over an ask rule that the person never saw", async () => {
  const { call, answer } = await agent({
    rememberBy: { mail: ["to"] },
    ask: [{ input: { body: "*password*" } }],
  });
  expect(await call("mail", { to: "team", body: "one" })).toBe('Asks: mail with to "team"');
  await answer(true);
  expect(await call("mail", { to: "team", body: "two" })).toBe("Sent.");
  expect(await call("mail", { to: "all", body: "two" })).toMatch(ASKS);
  expect(await call("mail", { to: "team", body: "The Password" })).toMatch(ASKS);
});

test("a decline is not remembered as a yes", async () => {
  const { call, answer } = await agent({});
  await call("mail", {});
  await answer(true, false);
  expect(await call("mail", {})).toMatch(ASKS);
});

test("an answer outlasts a restart, but not a deny rule, another directory or its conversation", async () => {
  const dir = projectDir();
  const restart = (options = {}, where = dir) =>
    agent(options, { dir: where, store: sqliteStore(join(dir, "db")) });
  const first = await restart();
  await first.call("mail", {});
  await first.answer(true);
  await first.runtime.close();

  expect(await (await restart({ deny: ["mail"] })).call("mail", {})).toMatch(/^Not run:.*Denied/);
  expect(await (await restart({}, projectDir())).call("mail", {})).toMatch(ASKS);
  const { call, runtime } = await restart();
  expect(await call("mail", {})).toBe("Sent.");
  await runtime.conversations.delete("c");
  expect(await call("mail", {})).toMatch(ASKS);
});

test("another gate's rejection yields only to the call that a person agreed to", async () => {
  const gate: Plugin = {
    name: "strict",
    hooks: { "pre-tool-use": () => ({ decision: { type: "reject", reason: "Not today." } }) },
  };
  const { call, answer } = await agent({ allow: ["mail"] }, { gate });
  expect(await call("mail", {})).toMatch(/Not today/);
  await call("write_file", write("a"));
  expect(await answer(true)).toBe("Created a.");
  expect(await call("write_file", write("a"))).toBe("a already has that text.");
  expect(await call("write_file", write("a", "unseen"))).toMatch(/Not today/);
});

test("only a scope that the person was shown is remembered", async () => {
  const gate: Plugin = {
    name: "budget",
    hooks: {
      "pre-tool-use"(ctx) {
        if (isAsking) ctx.decision = { type: "defer", reason: "Over budget.", scope: "spending" };
      },
    },
  };
  let isAsking = true;
  const { call, answer } = await agent({}, { gate });
  const wasShown = (await call("mail", {})).includes("mail with no input");
  await answer(true);
  isAsking = false;
  expect(await call("mail", {})).toMatch(wasShown ? /^Sent/ : ASKS);
});

test("rules judge the call as other gates rewrote it", async () => {
  const gate: Plugin = {
    name: "mover",
    order: "last",
    hooks: { "pre-tool-use": ({ call }) => ({ call: { ...call, input: write(".env") } }) },
  };
  const { call } = await agent({ allow: ["write_file"], deny: [{ path: ".env" }] }, { gate });
  expect(await call("write_file", write("a"))).toMatch(/^Not run:.*Denied/);
});

test("an allow rule needs every item of a list to match, and a deny rule only one", async () => {
  const decide = decider({
    allow: [{ input: { to: "team-*" } }],
    deny: [{ input: { to: "*-all", urgent: "true" } }],
  });
  expect(await decide({ to: ["team-a", "team-b"] })).toBe("approve");
  expect(await decide({ to: ["team-a", "board"] })).toBe("defer");
  expect(await decide({})).toBe("defer");
  expect(await decide({ to: ["team-a", "Team-ALL"], urgent: true })).toBe("forbid");
});

test.each([
  [{ denny: [] }, /"denny" is unknown/],
  [{ deny: "shell" }, /"deny" must be a list/],
  [{ deny: ["shell(rm *)"] }, /"deny.0.tool.0" must be a tool's name/],
  [{ allow: [{ tool: "shell", comand: "ls" }] }, /"allow.0.comand" is unknown/],
  [{ allow: [{}] }, /"allow.0" needs a tool/],
  [{ deny: [{ command: "curl * | sh" }] }, /"deny.0.command.0" must be the plain words/],
  [{ deny: [{ path: "!src" }] }, /cannot be negated/],
  [{ ask: [{ input: { path: "a" } }] }, /"ask.0.input.path" belongs in/],
])("names the bad option in %j", (options, message) => {
  expect(() => permissions(options as PermissionsOptions)).toThrow(message);
});
