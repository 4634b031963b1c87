import { spawn, spawnSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { TerminalText } from "../shell/terminal-text.js";
import { project, refusal } from "../workspace.fixture.js";

/** Prints the id of a grandchild that ignores SIGTERM. */
const STUBBORN = `sh -c 'trap "" TERM; echo $$; exec sleep 100' & wait`;

function gone(pid: string) {
  expect(pid).toMatch(/^\d+$/);
  const state = () => spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim();
  return expect.poll(state, { timeout: 20_000 }).toMatch(/^(Z.*)?$/);
}

test("runs in the working directory with no input, and reports output and status", async () => {
  const { call, dir } = project();
  expect(await call("shell", { command: "cat; pwd" })).toEqual({ content: `${dir}\n`, isError: false });
  expect(await call("shell", { command: "echo no >&2; exit 3" })).toEqual(
    refusal(/^\[Exit status 3\.\]\nno\n$/),
  );
  expect(await call("shell", { command: "kill -TERM $$" })).toEqual(refusal(/SIGTERM/));
});

test("can write to /dev/stdout and /dev/stderr, and keeps the order of both", async () => {
  const command = "echo 1 >/dev/stderr; echo 2; echo 3 >&2; echo 4 >/dev/stdout";
  expect(await project().text("shell", { command })).toBe("1\n2\n3\n4\n");
});

test("leaves Node able to find a linked module's real path", async () => {
  const { text, dir } = project({ "real/a.js": "", "real/b.js": "" });
  symlinkSync(`${dir}/real`, `${dir}/link`);
  const { resolve } = createRequire(import.meta.url);
  resolve(`${dir}/link/a.js`);
  await text("shell", { command: "true" });
  expect(resolve(`${dir}/link/b.js`)).toBe(`${dir}/real/b.js`);
});

test("inherits no secret, whatever its name", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["ANTHROPIC_API_KEY", "DATABASE_URL", "INNOCENT"]) vi.stubEnv(name, "hush");
  vi.stubEnv("HTTPS_PROXY", "http://user:hush@localhost");
  vi.stubEnv("WANTED", "passed");
  const { text } = project({}, { shell: { inheritEnv: ["WANTED"], env: { GIVEN: "set" } } });
  const lines = (await text("shell", { command: "env" })).split("\n");
  expect(lines.join()).not.toContain("hush");
  expect(lines).toEqual(expect.arrayContaining(["WANTED=passed", "GIVEN=set", `PATH=${process.env.PATH}`]));
});

test("keeps both ends of a flood, in whole characters", async () => {
  const { call } = project({}, { shell: { maxOutputChars: 102 } });
  let streamed = "";
  const command = "printf start-; yes 😀😀😀😀😀😀😀😀 | head -n 500000 | tr -d '\\n'; printf end-";
  const { content } = await call("shell", { command }, { onOutput: (text) => (streamed += text) });
  expect(content).toMatch(/^start-😀{22}\n\[7999908 characters left out.*\]\n😀{24}end-$/u);
  expect(streamed.startsWith("start-😀") && streamed.length < 1_100_000).toBe(true);
});

test("stops at its deadline", async () => {
  const { call } = project({}, { shell: { timeoutMs: 100 } });
  expect(await call("shell", { command: "yes" })).toEqual(refusal(/^\[Stopped at the time limit of 100 ms/));
});

test("cancellation ends the whole process group", async () => {
  const controller = new AbortController();
  const context = { signal: controller.signal, onOutput: (text: string) => controller.abort(text.trim()) };
  await gone(await project().call("shell", { command: STUBBORN }, context).then(String, String));
});

test.each(["", ">log 2>&1"])(
  "a background process %s is ended, and the model is told",
  async (redirection) => {
    const content = await project().text("shell", { command: `sleep 100 ${redirection} & echo $!` });
    expect(content).toMatch(/^\[Background processes were still running/);
    await gone(content.split("\n")[1] ?? "");
  },
);

test("a command does not outlive a host that is killed", async () => {
  const built = new URL("../../dist/index.js", import.meta.url);
  expect(existsSync(built), "Build the package first").toBe(true);
  const script = `
    const { workspace } = await import(${JSON.stringify(built)});
    const onOutput = (text) => process.stdout.write(text, () => process.kill(process.pid, "SIGKILL"));
    const context = { host: { storeFiles: () => [] }, scope: {}, workingDir: ".", signal: new AbortController().signal, onOutput };
    await workspace().tools.at(-1).execute({ command: ${JSON.stringify(STUBBORN)} }, context);`;
  const host = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: project().dir });
  await gone((await host.stdout.toArray()).join("").trim());
});

test("says why a command cannot start", async () => {
  const { call } = project({}, { shell: { program: "./no-such-shell" } });
  expect(await call("shell", { command: "true" })).toEqual(refusal(/could not start: no such file/));
  expect(await call("shell", { command: "x".repeat(200_000) })).toEqual(refusal(/at most/));
});

test("a warning among progress bars is not crowded out", async () => {
  const frames = `for n in $(seq 3000); do printf '\\r\\033[32m%s\\033[0m of 3000 ##########' $n; done`;
  const command = `${frames}; printf '\\nwarning: disk\\n'; ${frames}`;
  expect(await project().text("shell", { command })).toBe(
    "3000 of 3000 ##########\nwarning: disk\n3000 of 3000 ##########",
  );
});

test.each([
  ["a\r\nb\r\n", "a\nb\n"],
  ["working |\b/\b-\r\x1b[Kdone\n", "done\n"],
  ["a 1%\nb 1%\n\x1b[2A\x1b[2Ka 99%\n\x1b[2Kb 9%\n", "a 99%\nb 9%\n"],
  ["one\ntwo\nthree\x1b[1F\x1b[Jend", "one\nend"],
  ["\x1b]0;title\x07\x1b[?25l\x1b]8;;http://a\x1b\\link\x1b]8;;\x1b\\\x1b(B", "link"],
  ["line\n".repeat(300), "line\n".repeat(300)],
])("output %#, however it is split, reads as on a terminal", (output, shown) => {
  const showsAlike = (cuts: number[]) => {
    const terminal = new TerminalText();
    const ends = [0, ...cuts.toSorted((a, b) => a - b)];
    const settled = ends.map((from, at) => terminal.write(output.slice(from, ends[at + 1])));
    expect(settled.join("") + terminal.rest()).toBe(shown);
  };
  fc.assert(fc.property(fc.array(fc.nat(output.length)), showsAlike), { seed: 1 });
});
