import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { agent } from "./agent.fixture.js";
import permissions from "./index.js";
import { decider, projectDir } from "./permissions.fixture.js";

const ASKS = /^Asks/;

/** A project in which each file holds the word `hit`. */
function holding(...paths: string[]) {
  const dir = projectDir();
  for (const path of paths) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), "hit");
  }
  return dir;
}

describe("credential files", () => {
  const secrets =
    `.env .env.local app/.ENV.production prod.env .ssh/id_ed25519 .ssh/work .aws/credentials .npmrc
    certs/site.pem certs/site.key .git/config .netrc .kube/config id_rsa .env~ .env-prod .env_local
    .yarnrc.yml .npmrc.bak id_rsa.old certs/site.key.orig`.split(/\s+/);
  const harmless = `.env.example .env.local.sample .env.template example.env id_rsa.pub src/env.ts src/key.ts
    src/credentials.ts config .env-example`.split(/\s+/);

  test("ask before they are read, and templates do not", async () => {
    const dir = holding(...secrets, ...harmless);
    symlinkSync(".env", join(dir, "link"));
    const { call, answer } = await agent({}, { dir });
    for (const path of harmless) expect(await call("read_file", { path }), path).toBe("1\thit");
    for (const path of [...secrets, "link"]) expect(await call("read_file", { path }), path).toMatch(ASKS);
    expect(await answer(false)).toBe("1\thit");
  });

  test("are listed, but searched only by name and with a yes", async () => {
    const { call, answer } = await agent({}, { dir: holding(...secrets, ...harmless) });
    const found = await call("search_files", { pattern: "hit", include_ignored: true });
    expect(found.split("\n").sort()).toEqual(harmless.map((path) => `${path}:1:hit`).sort());
    expect(await call("list_files", { path: ".aws" })).toBe(".aws/credentials");
    expect(await call("search_files", { pattern: "hit", path: ".env" })).toMatch(ASKS);
    expect(await answer(false)).toBe(".env:1:hit");
  });

  test("are opened only by an allow rule that spells them out, or by turning the guard off", async () => {
    const dir = holding(".env", "src/.env");
    const allow = ["*", { path: ["src", ".env"] }, { command: ["cat *", "head .env"] }];
    const { call } = await agent({ allow }, { dir });
    expect(await call("read_file", { path: ".env" })).toBe("1\thit");
    expect(await call("shell", { command: "head .env" })).toBe("hit");
    expect(await call("read_file", { path: "src/.env" })).toMatch(ASKS);
    expect(await call("shell", { command: "cat .env" })).toMatch(ASKS);
    expect(await call("shell", { command: "echo A=1 > .env.new" })).toBe("[No output.]");
    const open = await agent({ guardCredentials: false }, { dir });
    expect(await open.call("read_file", { path: "src/.env" })).toBe("1\thit");
  });
});

describe("a rule that is written another way", () => {
  test.each([
    ["app/(admin)", "app/(admin)/page.ts"],
    ["(admin)", "app/(admin)/page.ts"],
    ["app/(admin)/*.{ts,js}", "app/(admin)/page.ts"],
    ["app/[id]/**", "app/[id]/page.ts"],
    ["app/[...slug]", "app/[...slug]/page.ts"],
    ["{draft} +1", "{draft} +1/a"],
    ["/secrets", "secrets/a"],
    ["/secrets/*.txt", "secrets/a.txt"],
    ["secrets\\keys", "secrets/keys/a"],
    ["secrets ", "secrets/a"],
  ])("denies %s, for reads and searches", async (pattern, path) => {
    const { call } = await agent({ deny: [{ path: pattern }] }, { dir: holding(path, "open") });
    expect(await call("read_file", { path })).toMatch(/^Not run:.*Denied/);
    expect(await call("search_files", { pattern: "hit" })).toBe("open:1:hit");
  });

  test("allows the path that it spells, and no other", async () => {
    const decide = decider(
      { allow: [{ path: ["app/(admin)", "src/(a|b)/*", "caf\u00e9/**"] }] },
      projectDir(),
    );
    expect(await decide({ path: "app/(admin)/a" })).toBe("approve");
    expect(await decide({ path: "cafe\u0301/a" })).toBe("approve");
    expect(await decide({ path: "src/b/c" })).toBe("approve");
    for (const path of ["app/admin/a", "src/b)/c"]) expect(await decide({ path })).toBe("defer");
  });

  test("is reported if it names no tool, and denies the tool that it can only mean", async () => {
    const { call, warnings } = await agent({ deny: ["readFile", "shell", "mai*"], ask: ["sned_mail"] });
    expect(warnings).toEqual([expect.stringContaining('"readFile"'), expect.stringContaining('"sned_mail"')]);
    expect(await call("read_file", { path: "a" })).toMatch(/^Not run:.*Denied/);
  });
});

describe("an allowed command", () => {
  const rules = {
    allow: [{ command: ["git diff *", "cat *", "ls /var/*", "ls ."] }],
    deny: [{ path: "*.secret" }],
  };
  const project = () => {
    const dir = holding("src/a.ts", "data/deep/a.secret", "app/.env", "../outside/a");
    symlinkSync("../outside", join(dir, "out"));
    return dir;
  };

  test.each([
    "git diff --no-index src data",
    "git diff --no-index src app",
    "git diff --output=../x",
    "git diff -O../x",
    "git diff --output /tmp/x",
    "git diff .",
    "cat ~/a",
    "cat ~root/a",
    "cat out/a",
    "cat 'o*/a'",
    "cat file:///etc/hosts",
  ])("asks about %s", async (command) => {
    expect(await decider(rules, project())({ command })).toBe("defer");
  });

  test.each(["cat app/.e*", "cat o*/a", "cat .*/outside/a", "cat ap[p]"])(
    "asks about the pattern in %s",
    async (command) => {
      expect(await decider({ allow: rules.allow }, project())({ command })).toBe("defer");
    },
  );

  test.each([
    "git diff HEAD~1 main..next -- src",
    "git diff --no-index /dev/null src/a.ts",
    "cat https://example.com/a",
    "ls /var/log",
    "ls .",
  ])("still runs as %s", async (command) => {
    expect(await decider(rules, project())({ command })).toBe("approve");
  });

  test("is denied a file that it names through a revision", async () => {
    expect(await decider(rules, project())({ command: "git diff HEAD:b.secret" })).toBe("forbid");
  });

  test("writes nothing outside unasked", async () => {
    const { call, dir } = await agent(rules, { dir: project() });
    expect(await call("shell", { command: "git diff --no-index --output=../x src src" })).toMatch(ASKS);
    expect(existsSync(join(dir, "../x"))).toBe(false);
  });

  test("is like any allowed tool, which asks before it takes a folder that holds a denied file", async () => {
    const decide = decider({ allow: ["tool"], deny: rules.deny }, project());
    expect([await decide({ path: "data" }), await decide({ path: "src" })]).toEqual(["defer", "approve"]);
  });
});

test("one plugin object keeps each runtime's answers apart", async () => {
  const [plugin, dir] = [permissions(), projectDir()];
  const [alice, bob] = [await agent({}, { plugin, dir }), await agent({}, { plugin, dir })];
  await bob.call("mail", {});
  await bob.answer(true);
  expect(await bob.call("mail", {})).toBe("Sent.");
  expect(await alice.call("mail", {})).toMatch(ASKS);
});

test.each([
  ["shell", { command: "id" }, {}, {}, "operator"],
  ["write_file", { path: "a", content: "" }, {}, {}, null],
  ["read_file", { path: ".env" }, {}, { trustClass: "trusted_contact" }, "operator"],
  ["shell", { command: "id" }, {}, { trustClass: "guardian" }, null],
  ["shell", { command: "id" }, { endUsersMayApprove: ["shell"] }, {}, null],
  ["mail", {}, {}, {}, null],
])("%s %j, with %j and %j, waits for %s", async (name, input, options, sending, approver) => {
  const { call, runtime } = await agent(options, { dir: holding(".env") });
  await call(name, input, "c", sending);
  expect(await runtime.approvals.list()).toMatchObject([{ approver }]);
});

test("an approver that another gate names answers in the operator's place", async () => {
  const decision = { type: "defer", reason: "Audit.", approver: "security" };
  const gate = { name: "audit", hooks: { "pre-tool-use": () => ({ decision }) } };
  const { call, runtime } = await agent({}, { gate });
  await call("shell", { command: "id" });
  expect(await runtime.approvals.list()).toMatchObject([{ approver: "security" }]);
});
