import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, it } from "vitest";
import { folder } from "../workspace.fixture.js";
import { HostBinding } from "./binding.js";

const contract = fileURLToPath(new URL("../../../plugin-api", import.meta.url));
const binding = fileURLToPath(new URL("binding.js", import.meta.url));

function errorsIn(source, types) {
  const dir = folder({ "plugin.mts": source });
  mkdirSync(join(dir, "node_modules/@vellumai"), { recursive: true });
  symlinkSync(contract, join(dir, "node_modules/@vellumai/plugin-api"));
  const options = {
    strict: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    skipDefaultLibCheck: true,
    paths: { "@vellumai/plugin-api": [join(contract, "src/index.ts")] },
    configFilePath: join(dir, "tsconfig.json"),
    types,
  };
  const program = ts.createProgram([join(dir, "plugin.mts")], options);
  const own = program.getSourceFiles().filter(({ fileName }) => /plugin\.mts|vellum\.d\.ts/.test(fileName));
  const errors = [
    ...program.getOptionsDiagnostics(),
    ...own.flatMap((file) => program.getSemanticDiagnostics(file)),
  ];
  return errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " "));
}

it("declares every value that is supplied, as it is supplied", () => {
  const names = Object.keys(new HostBinding().values).join(", ");
  const source = `
    import { ${names}, type ToolDefinition, type ToolExecutionResult } from "@vellumai/plugin-api";
    import type { HostBinding } from ${JSON.stringify(binding)};
    const declared = { ${names} };
    export const same = (binding: HostBinding): typeof declared => binding.values;
    const risk: RiskLevel = RiskLevel.Low;
    export const tool: ToolDefinition = {
      defaultRiskLevel: risk,
      executionTarget: "host",
      execute: (_, { requestSecret }): ToolExecutionResult => ({
        content: String(requestSecret),
        contentBlocks: [{ type: "file", source: null as never, _attachmentId: "a" }],
      }),
    };`;
  expect(errorsIn(source, ["@vellumai/plugin-api/vellum"])).toEqual([]);
});

it("declares none to a plugin that has not asked, since only the loader supplies them", () => {
  expect(errorsIn('import { HOOKS } from "@vellumai/plugin-api"; HOOKS.STOP;', [])).toEqual([
    expect.stringContaining("no exported member 'HOOKS'"),
  ]);
});
