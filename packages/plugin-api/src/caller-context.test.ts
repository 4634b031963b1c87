import { join } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";

it("types the context of send, hooks and tools by declaration merging", () => {
  const program = ts.createProgram([join(import.meta.dirname, "caller-context.fixture.ts")], {
    strict: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    types: [],
  });
  const errors = ts.getPreEmitDiagnostics(program);
  expect(errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " "))).toEqual([]);
});
