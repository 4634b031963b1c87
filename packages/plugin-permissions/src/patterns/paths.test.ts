import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { previewChange } from "@vellumai/plugin-workspace";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decider, projectDir } from "../permissions.fixture.js";

function linked() {
  const dir = projectDir("my [project] (1)");
  for (const folder of ["src/deep", "private/inner", "vault"]) {
    mkdirSync(join(dir, folder), { recursive: true });
  }
  symlinkSync("../private/inner", join(dir, "src/door"));
  symlinkSync("../.env", join(dir, "src/dangling"));
  symlinkSync("vault", join(dir, "keys"));
  symlinkSync(dir, join(dir, "../alias"));
  return dir;
}

test("no spelling of a path dodges a deny rule", async () => {
  const dir = linked();
  const path = [
    ".env",
    "*.pem",
    "./private/**",
    "keys/",
    "café/menu",
    "~/.example-keys",
    join(dir, "../beside"),
  ];
  const decide = decider({ allow: ["tool"], deny: [{ path }] }, join(dir, "../alias"));
  const denied = [
    ".env",
    "./.env",
    "src/../.env",
    ".ENV",
    ".env/",
    "src/deep/.env",
    "../.env",
    join(dir, ".env"),
  ];
  denied.push(
    join(dir, "../alias/private/a"),
    "private",
    "PRIVATE//a",
    "src/door/a",
    "src/door/../a",
    "src/dangling",
  );
  denied.push("a/.b/c.PEM", "a\nb/c.pem", "vault/a", "cafe\u0301/menu", join(homedir(), ".example-keys/a"));
  denied.push("~/.example-keys/a", "../beside/a");
  for (const one of denied) expect(await decide({ path: one }), one).toBe("forbid");
  for (const one of ["src/a.ts", ".envrc", "private-not/a", "src/private/a", "a.pem.txt"]) {
    expect(await decide({ path: one }), one).toBe("approve");
  }
  expect(await decide({ paths: ["a", ".env"] })).toBe("forbid");
  expect(await decide({ path: { nested: ".env" } })).toBe("defer");
});

test("an allow rule covers only what is really under it", async () => {
  const dir = linked();
  const decide = decider({ allow: [{ path: ["src/**", "*.md", "keys"] }] }, dir);
  for (const path of ["src/a.ts", "./src/deep/../.a", join(dir, "src/a"), "README.md"]) {
    expect(await decide({ path }), path).toBe("approve");
  }
  const others = [
    "src/../a",
    "SRC/a",
    "src2/a",
    "a/src/b",
    "a/b.md",
    "../a.md",
    "src/door/a",
    "src/door/../a",
  ];
  for (const path of [...others, "src/dangling", "keys/a", undefined, 7, [], ["src/a", "b"]]) {
    expect(await decide({ path }), String(path)).toBe("defer");
  }
  expect(await decider({ allow: [{ path: "**" }] }, dir)({ path: "../a" })).toBe("defer");
});

test("detours do not change a decision", async () => {
  const dir = projectDir();
  const decide = decider({ allow: [{ path: "a/**" }], deny: [{ path: "a/b/*.key" }] }, dir);
  const detour = fc.string({ unit: fc.constantFrom("./", "x/../", "a/b/../../", ".//"), maxLength: 3 });
  const cases = fc.constantFrom(["a/b/c.key", "forbid"], ["a/c.key", "approve"], ["b/c.key", "defer"]);
  await fc.assert(
    fc.asyncProperty(
      cases,
      detour,
      fc.constantFrom("", `${dir}/`, "../project/"),
      async ([path, type], way, start) => {
        expect(await decide({ path: start + path.replace(/^|(?<=\/)/g, way) })).toBe(type);
      },
    ),
    { seed: 1 },
  );
});

test("a denied path is denied as a word of a shell command", async () => {
  const decide = decider({ allow: ["tool"], deny: [{ path: ".env" }] }, projectDir());
  for (const command of [
    "cat .env",
    "ls; echo x >> ./.env",
    "node --env-file=.env a.js",
    "sh -c 'cat .env'",
  ]) {
    expect(await decide({ command }), command).toBe("forbid");
  }
  expect(await decide({ command: "cat .e*" })).toBe("defer");
  expect(await decide({ command: "cat README.md" })).toBe("approve");
});

test("rules and the file tools agree on where a link leads", async () => {
  const dir = linked();
  const decide = decider({ allow: [{ path: "src/**" }], deny: [{ path: "private/**" }] }, dir);
  const step = fc.constantFrom("..", "door", "door/..", "deep", "missing", "missing/..", "../private");
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 4 }), async (steps) => {
      rmSync(join(dir, "src/link"), { force: true });
      symlinkSync([...steps, "new"].join("/"), join(dir, "src/link"));
      const input = { path: "src/link", content: "text" };
      const diff = await previewChange({ name: "write_file", input }, dir);
      const folder = /^\+\+\+ b\/(src|private)\//m.exec(diff ?? "")?.[1];
      expect(await decide(input)).toBe(folder ? (folder === "src" ? "approve" : "forbid") : "defer");
    }),
    { seed: 1, numRuns: 200 },
  );
});
