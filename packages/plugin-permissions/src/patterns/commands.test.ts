// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are shell code
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decider, projectDir } from "../permissions.fixture.js";

const allowing = decider({ allow: [{ command: ["git status", "git diff *", "npm run test:*", "test *"] }] });
const denying = decider({ allow: ["tool"], deny: [{ command: ["rm -rf", "git push", "curl"] }] });

test.each([
  "git status",
  "  git   'status'\n",
  "git diff",
  "git diff --stat -- 'a; b' \"c && d\" e\\|f src/*.ts",
  "npm run test:unit",
])("an allow rule covers %j", async (command) => {
  expect(await allowing({ command })).toBe("approve");
});

test.each([
  ...[
    "; id",
    " && id",
    " || id",
    " | id",
    " & id",
    " &",
    "\nid",
    "\rid",
    " # x\nid",
    " > a",
    " 2>&1",
    " < a",
  ],
  ...[" <<< a", " <<E\nE", " $(id)", " `id`", ' "$(id)"', " <(id)", " $X", " ${X:-a}", " $((1))", " $'a'"],
  ...[" {a,b}", " [$(id)]", " (", ' "$\\\n(id)"', " 'open", " )", "tool"],
])("an allow rule does not cover git diff followed by %j", async (rest) => {
  expect(await allowing({ command: `git diff${rest}` })).toBe("defer");
});

test.each([
  ...[
    "git status -s",
    "git",
    "",
    "./git status",
    "GIT status",
    "PAGER=id git diff",
    "(git status)",
    "! git status",
  ],
  ...[
    "{ git status; }",
    "sudo git status",
    "git stat*",
    "npm run test:/../a",
    "npm run test:*",
    "test -v 'a[$(id)]'",
    ["git status"],
  ],
])("an allow rule does not cover %j", async (command) => {
  expect(await allowing({ command })).toBe("defer");
});

test.each([
  ...["rm -rf a", "rm -fr a", "rm a -r -f", "/bin/RM -Rf a", "\\rm -rf a", "r''m -rf a", "X=1 rm -rf a"],
  ...[
    "ls; curl a",
    "ls && curl a",
    "ls | curl a",
    "ls\ncurl a",
    'echo "$(curl a)"',
    "echo `curl a`",
    "cat <(curl a)",
  ],
  ...[
    "if true; then (curl a); fi",
    "f() { curl a; }",
    "cat <<E\n$(curl a)\nE",
    "X=$(curl a)",
    "echo ${X:-$(curl a)}",
  ],
  ...["git -C a push origin", "sudo -u me env A=1 git push", "find . -exec rm -rf {} +", "ls | xargs rm -rf"],
  ...[
    "bash -lc 'ls; git push'",
    "eval git push",
    "sudo sh -c \"sh -c 'curl a'\"",
    "time curl a",
    'echo "$\\\n(curl a)"',
    "$'\\x63url' a",
  ],
])("a deny rule catches %j", async (command) => {
  expect(await denying({ command })).toBe("forbid");
});

test.each([
  ...[
    "$X a",
    "git $X",
    "rm $FLAGS a",
    "echo ls | sh",
    "bash a.sh",
    ". a.sh",
    'eval "$X"',
    "/bin/cur? a",
    "echo 'a",
  ],
  ...["{cu,}rl a", "echo push | xargs git", "xargs env", `${"$(".repeat(5000)}ls${")".repeat(5000)}`, 7],
])("a deny rule asks about what it cannot read (%#)", async (command) => {
  expect(await denying({ command })).toBe("defer");
});

test.each([
  ...[
    "rm a",
    "git pull && ls | wc",
    "echo curl",
    "git commit -m 'do not push'",
    "ls $HOME",
    "find . -name '*.ts'",
  ],
  ...["[ -f a ] && ls", "env | sort", "ls | xargs wc -l"],
])("a deny rule leaves %j alone", async (command) => {
  expect(await denying({ command })).toBe("approve");
});

test("whatever an allow rule covers, bash runs as that one command", async () => {
  const cwd = projectDir();
  const decide = decider({ allow: [{ command: "allowed *" }] });
  const pieces = [..." \n\t;&|<>()`$'\"\\#{}[]*!=~", "other", " other", "$(", "\\\n", "'a'", '"a"', " a"];
  const samples = fc.sample(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 7 }), {
    seed: 1,
    numRuns: 5000,
  });
  const covered: string[] = [];
  for (const sample of new Set(samples)) {
    if ((await decide({ command: `allowed ${sample}` })) === "approve") covered.push(`allowed ${sample}`);
  }
  expect(covered.length).toBeGreaterThan(300);

  const script = `PATH=; allowed() { printf A; }; other() { printf O; }
    while IFS= read -rd '' line; do eval "$line" </dev/null; echo; done`;
  const input = covered.map((command) => `${command}\0`).join("");
  const { stdout, stderr } = spawnSync("bash", ["--norc", "-c", script], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd },
    input,
    encoding: "utf8",
  });
  const outputs = stdout.split("\n");
  expect(covered.filter((_, index) => outputs[index] !== "A")).toEqual([]);
  expect([stderr, readdirSync(cwd)]).toEqual(["", []]);
});
