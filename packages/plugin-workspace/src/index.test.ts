import toolTruncate from "@vellumai/plugin-tool-truncate";
import { createRuntime } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, onTestFinished, test } from "vitest";
import workspace, { type WorkspaceOptions } from "./index.js";
import { project } from "./workspace.fixture.js";

async function resultsOf(
  calls: ReturnType<typeof toolCall>[],
  workingDir: string,
  options?: WorkspaceOptions,
) {
  const provider = scriptedProvider([calls, "Done."]);
  const plugins = [workspace(options), toolTruncate()];
  const runtime = await createRuntime({
    profiles: { main: { provider, maxInputTokens: 200_000 } },
    plugins,
    workingDir,
  });
  onTestFinished(() => runtime.close());
  expect(await runtime.send({ prompt: "Go." }).result).toMatchObject({ exitReason: "no_tool_calls" });
  return provider.requests[1]?.messages.at(-1)?.content.filter((block) => block.type === "tool_result") ?? [];
}

test("one reply writes, edits, runs and reads, in order", async () => {
  const calls = [
    toolCall("write_file", { path: "a.txt", content: "one\n" }),
    toolCall("edit_file", { path: "a.txt", old_text: "one", new_text: "two" }),
    toolCall("shell", { command: "cp a.txt b.txt" }),
    toolCall("read_file", { path: "b.txt" }),
    toolCall("search_files", { pattern: "two", glob: "b.*" }),
    toolCall("list_files"),
  ];
  const results = await resultsOf(calls, project().dir);
  expect(results.slice(3).map(({ content }) => content)).toEqual(["1\ttwo", "b.txt:1:two", "a.txt\nb.txt"]);
});

test("the way to the rest of a file survives truncation of a large page", async () => {
  const { dir } = project({ big: "0123456789\n".repeat(500_000) });
  const [result] = await resultsOf([toolCall("read_file", { path: "big", max_chars: 1_000_000 })], dir);
  expect(result?.content).toMatch(/^\[big .* truncated.*max_chars/);
  expect(result?.content.length).toBeGreaterThan(200_000);
  expect(result?.content.length).toBeLessThanOrEqual(240_000);
});

test("its own working directory comes before the runtime's", async () => {
  const { dir, at } = project({ "inner/a": "" });
  expect(await resultsOf([toolCall("list_files")], dir, { workingDir: at("inner") })).toMatchObject([
    { content: "a" },
  ]);
});

test("tools declare their risk, and can be left out", () => {
  const summary = (options?: WorkspaceOptions) =>
    workspace(options).tools?.map((tool) => [
      tool.name,
      tool.defaultRiskLevel,
      !!tool.readOnly,
      !!tool.exclusive,
    ]);
  const reading = ["read_file", "list_files", "search_files"].map((name) => [name, "low", true, false]);
  const writing = ["write_file", "edit_file"].map((name) => [name, "medium", false, true]);
  expect(summary()).toEqual([...reading, ...writing, ["shell", "high", false, true]]);
  expect(summary({ shell: false })).toEqual([...reading, ...writing]);
  expect(summary({ readOnly: true })).toEqual(reading);
});

test.each([
  [{ workingDir: "no/such/folder" }, /"workingDir" must be a directory/],
  [{ workingdir: "." }, /"workingdir" is unknown/],
  [{ shell: { timeoutMs: "1s" } }, /"shell.timeoutMs" must be a whole number/],
  [{ shell: "bash" }, /"shell" must be true, false or an object/],
])("names the bad option in %j", (options, message) => {
  expect(() => workspace(options as WorkspaceOptions)).toThrow(message);
});

test("a working directory that is not there yet is made", async () => {
  const { at, bytes } = project();
  const calls = [toolCall("list_files"), toolCall("shell", { command: "echo hi > a" })];
  expect(await resultsOf(calls, at("users/new"))).toMatchObject([
    { content: expect.stringMatching(/^Nothing found/) },
    {},
  ]);
  expect(String(bytes("users/new/a"))).toBe("hi\n");
});
