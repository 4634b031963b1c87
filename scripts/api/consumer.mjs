import { join, relative } from "node:path";
import ts from "typescript";
import { PRIVATE_ENTRIES, root } from "../workspace.mjs";

/** The strictest that a user's tsconfig.json can be. With `skipLibCheck` off, our declarations are checked too. */
const OPTIONS = {
  target: "ES2023",
  module: "NodeNext",
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noPropertyAccessFromIndexSignature: true,
  noImplicitOverride: true,
  noImplicitReturns: true,
  verbatimModuleSyntax: true,
  erasableSyntaxOnly: true,
  skipLibCheck: false,
  noEmit: true,
};

/** A new plugin has no types for Node, and a server may have none for the DOM. */
const ENVIRONMENTS = [{ types: [] }, { types: ["node"], lib: ["ES2023"] }];

/** Those of TypeScript and Node take the longest to check, and are not ours to mend. */
const UNCHECKED = /node_modules\/(typescript|@types\/node|undici-types)\//;

/** The errors that a user would get from importing every public entry point, from built declarations. */
export function consumerProblems(packages) {
  const entries = packages.flatMap(({ dir, manifest }) =>
    Object.entries(manifest.exports)
      .filter(([subpath, { types }]) => types && !PRIVATE_ENTRIES.includes(subpath))
      .map(([, { types }]) => join(dir, types)),
  );
  const errors = ENVIRONMENTS.flatMap((environment) => {
    const { options } = ts.convertCompilerOptionsFromJson({ ...OPTIONS, ...environment }, root);
    const program = ts.createProgram(entries, { ...options, configFilePath: join(root, "tsconfig.json") });
    const files = program.getSourceFiles().filter(({ fileName }) => !UNCHECKED.test(fileName));
    return [
      ...program.getOptionsDiagnostics(),
      ...files.flatMap((file) => program.getSemanticDiagnostics(file)),
    ];
  });
  return [...new Set(errors.map(describe))];
}

function describe({ file, start, messageText }) {
  const place = file
    ? `${relative(root, file.fileName)}:${file.getLineAndCharacterOfPosition(start).line + 1}: `
    : "";
  return place + ts.flattenDiagnosticMessageText(messageText, " ");
}
