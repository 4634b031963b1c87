import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

/** API Extractor leaves out `declare module`, which is most of vellum.d.ts, so that file is reported here. */
export function vellumReport({ dir }) {
  const source = ts.createSourceFile(
    "vellum.d.ts",
    readFileSync(join(dir, "vellum.d.ts"), "utf8"),
    ts.ScriptTarget.Latest,
  );
  const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
  const declarations = source.statements
    .filter((node) => !ts.isImportDeclaration(node))
    .flatMap((node) => (ts.isModuleDeclaration(node) ? node.body.statements : [node]))
    .map((node) => printer.printNode(ts.EmitHint.Unspecified, node, source));
  const text = [
    '## API Report File for "@vellumai/plugin-api/vellum"',
    "```ts",
    ...declarations,
    "```\n",
  ].join("\n\n");
  return { file: join(dir, "api", "plugin-api-vellum.api.md"), text };
}
