import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";
import * as contract from "./index.js";

const typeTests = join(import.meta.dirname, "types.fixture.ts");
const program = ts.createProgram([typeTests], {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  types: [],
});
const sources = program
  .getSourceFiles()
  .filter(({ fileName }) => fileName.startsWith(import.meta.dirname) && fileName !== typeTests);
const isType = (node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);

it("has no values and no dependencies", () => {
  const statements = sources.flatMap((source) => source.statements);
  const values = statements.filter(
    (node) => !(isType(node) || node.isTypeOnly || node.importClause?.isTypeOnly),
  );
  const manifest = JSON.parse(readFileSync(join(import.meta.dirname, "../package.json"), "utf8"));

  expect(statements.length).toBeGreaterThan(100);
  expect(values.map((node) => node.getText(node.getSourceFile()))).toEqual([]);
  expect(Object.keys(contract)).toEqual([]);
  expect({ ...manifest.dependencies, ...manifest.peerDependencies }).toEqual({});
});

it("accepts and refuses what types.fixture.ts says", () => {
  const errors = ts.getPreEmitDiagnostics(program).map(({ file, start, messageText }) => {
    const line = file && file.getLineAndCharacterOfPosition(start).line + 1;
    return `${file?.fileName}:${line} ${ts.flattenDiagnosticMessageText(messageText, " ")}`;
  });
  expect(errors).toEqual([]);
});
