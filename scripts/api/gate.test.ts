import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import ts from "typescript";
import { afterAll, beforeAll, expect, it } from "vitest";
import { packageAt, root } from "../workspace.mjs";
import { classify } from "./classify.mjs";
import { consumerProblems } from "./consumer.mjs";
import { gateProblems, recordRelease, releasedReportFile, staleReports, writeReport } from "./gate.mjs";
import { makeReports } from "./reports.mjs";
import { vellumReport } from "./vellum-report.mjs";

/** Real edits to the contract's source: what, the size that it needs, the file, and the replacement. */
const EDITS = [
  ["a comment", "none", "runs.ts", "Why a run ended.", "Why it ended."],
  ["an added field", "minor", "contexts/turn.ts", "readonly prompt:", "readonly added: 1; readonly prompt:"],
  ["an added exit reason", "minor", "runs.ts", '| "error"', '| "error" | "added"'],
  ["an added hook", "minor", "plugin.ts", "stop: StopContext;", "stop: StopContext; added: StopContext;"],
  ["an optional input", "minor", "host.ts", "remove(name: string", "remove(name: string, added?: 1"],
  ["a widened input", "minor", "host.ts", "remove(name: string", "remove(name: string | 1"],
  ["an added verdict", "minor", "tools.ts", '| { type: "approve" }', '| { type: "approve" } | { type: "x" }'],
  ["a removed field", "major", "contexts/turn.ts", "readonly prompt: string;", ""],
  ["a renamed exit reason", "major", "runs.ts", '"yield_to_user"', '"yielded"'],
  ["a field made readonly", "major", "contexts/model.ts", "  systemPrompt:", "  readonly systemPrompt:"],
  ["a narrowed field", "major", "contexts/model.ts", "abortReason: string | null", "abortReason: string"],
  ["a field that may be null", "major", "contexts/turn.ts", "prompt: string", "prompt: string | null"],
  ["a required input", "major", "plugin.ts", "name: string;", "name: string; added: string;"],
  ["a required field in a verdict", "major", "tools.ts", '{ type: "approve" }', '{ type: "approve"; x: 1 }'],
  ["a changed wire string", "major", "events.ts", '"turn_started"', '"run_started"'],
];

const scratch = mkdtempSync(join(tmpdir(), "gate-"));
const copies = [];
let released = "";

beforeAll(() => {
  for (const [index, [, , file, from, to]] of [...EDITS, []].entries()) {
    const dir = join(scratch, `copy-${index}`);
    for (const part of ["src", "package.json"]) {
      cpSync(join(root, "packages/plugin-api", part), join(dir, part), { recursive: true });
    }
    const contract = packageAt(dir);
    contract.manifest.exports = { ".": contract.manifest.exports["."] };
    copies.push({ contract });
    if (!file) continue;
    const source = readFileSync(join(dir, "src", file), "utf8");
    expect(source).toContain(from);
    writeFileSync(join(dir, "src", file), source.replace(from, to));
  }

  const entries = copies.map(({ contract }) => join(contract.dir, "src/index.ts"));
  const options = {
    declaration: true,
    emitDeclarationOnly: true,
    noCheck: true,
    types: [],
    lib: ["lib.es5.d.ts"],
  };
  ts.createProgram(entries, options).emit(undefined, (file, text) =>
    writeReport({ file: file.replace(/(copy-\d+)\/src\//, "$1/types/"), text }),
  );
  const reports = makeReports(copies.map(({ contract }) => contract));
  released = reports.at(-1).text;
  for (const [index, copy] of copies.entries()) copy.report = reports[index];
});

afterAll(() => rmSync(scratch, { recursive: true }));

function gate({ contract, report }, size, name = "@vellumai/plugin-api") {
  recordRelease(contract, { ...report, text: released });
  mkdirSync(join(contract.dir, ".changeset"), { recursive: true });
  writeFileSync(join(contract.dir, ".changeset/a.md"), `---\n"${name}": ${size}\n---\n\nA change.\n`);
  return gateProblems(contract, [report], contract.dir);
}

it.each(EDITS)("%s needs a changeset of size %s, though the report was refreshed", async (what, needed) => {
  const copy = copies[EDITS.findIndex(([other]) => other === what)];
  expect(staleReports([copy.report])).toHaveLength(1);
  writeReport(copy.report);
  expect(staleReports([copy.report])).toEqual([]);

  const sizes = ["none", "patch", "minor", "major"];
  const passing = [];
  for (const size of sizes) if ((await gate(copy, size)).length === 0) passing.push(size);
  expect(passing).toEqual(sizes.slice(sizes.indexOf(needed)));
});

it("names the change, and takes no other package's changeset for it", async () => {
  const copy = copies[EDITS.findIndex(([what]) => what === "a removed field")];
  expect(await gate(copy, "major", "@vellumai/runtime")).toEqual([
    expect.stringContaining("needs a major changeset"),
    "  major: UserPromptSubmitContext.prompt was removed",
  ]);
});

it("refuses a released report that a search and replace has rewritten too", async () => {
  const copy = copies[EDITS.findIndex(([what]) => what === "a renamed exit reason")];
  await gate(copy, "minor");
  writeFileSync(
    releasedReportFile(copy.contract, copy.report),
    released.replaceAll("yield_to_user", "yielded"),
  );
  expect(await gateProblems(copy.contract, [copy.report], copy.contract.dir)).toEqual([
    expect.stringContaining("is not as it was released"),
  ]);
});

it("refuses a version that was raised by hand", async () => {
  const { contract, report } = copies.at(-1);
  const raised = { ...contract, manifest: { ...contract.manifest, version: "99.0.0" } };
  expect(await gateProblems(raised, [report], contract.dir)).toEqual([expect.stringContaining("is missing")]);
});

it("finds the removal of any one field, and no change in an unchanged report", () => {
  expect(classify(released, released)).toEqual([]);
  const lines = released.split("\n");
  const fields = [...lines.keys()].filter((index) =>
    /^ {4}(readonly )?[\w"-]+\??: [^{]*;$/.test(lines[index]),
  );
  const isMajor = (index) =>
    classify(released, lines.toSpliced(index, 1).join("\n")).some(({ size }) => size === "major");
  fc.assert(fc.property(fc.constantFrom(...fields), isMajor), { seed: 1, numRuns: 30 });
});

it.each([
  ["a comment", "none", "The risk levels, by name.", "Risks."],
  ["an added value", "minor", "export const RiskLevel", "export const ADDED: 1; export const RiskLevel"],
  ["an added hook name", "minor", "readonly INIT:", 'readonly ADDED: "added"; readonly INIT:'],
  ["an optional argument", "minor", "getModelProfiles()", "getModelProfiles(added?: 1)"],
  ["a required argument", "major", "getModelProfiles()", "getModelProfiles(added: 1)"],
  ["a narrowed argument", "major", "profile: string | ModelProfileInfo", "profile: string"],
  ["a removed value", "major", "export const REFUSAL_FALLBACK_TEXT: string;", ""],
  ["a changed value", "major", 'Low: "low"', 'Low: "least"'],
  ["a removed field", "major", 'executionTarget?: "sandbox" | "host";', ""],
])("in the types for Vellum's plugins, %s needs a changeset of size %s", async (_, needed, from, to) => {
  const original = packageAt(join(root, "packages/plugin-api"));
  const contract = { ...original, dir: mkdtempSync(join(scratch, "vellum-")) };
  mkdirSync(join(contract.dir, ".changeset"));
  recordRelease(contract, vellumReport(original));
  const source = readFileSync(join(original.dir, "vellum.d.ts"), "utf8");
  expect(source).toContain(from);
  writeFileSync(join(contract.dir, "vellum.d.ts"), source.replace(from, to));
  const [problem = "needs a none changeset"] = await gateProblems(
    contract,
    [vellumReport(contract)],
    contract.dir,
  );
  expect(problem).toContain(`needs a ${needed} changeset`);
});

it("finds declarations that compile only with Node's types, the DOM's or lax options", () => {
  const lines = [
    "export declare const bytes: Buffer;",
    "export declare const element: HTMLElement;",
    "export interface Base { a?: string }",
    "export interface Lax extends Base { a?: string | undefined }",
  ];
  writeFileSync(join(scratch, "index.d.ts"), lines.join("\n"));
  const problems = consumerProblems([
    { dir: scratch, manifest: { exports: { ".": { types: "index.d.ts" } } } },
  ]);
  expect(problems.map((problem) => /index.d.ts:(\d)/.exec(problem)[1]).sort()).toEqual(["1", "2", "4"]);
});
