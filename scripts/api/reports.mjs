import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { CompilerState, Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { PRIVATE_ENTRIES, root } from "../workspace.mjs";

/** Makes `{ file, text }` for each entry point, from built declarations. `file` is where it is committed. */
export function makeReports(packages) {
  const scratch = mkdtempSync(join(tmpdir(), "api-reports-"));
  const entries = packages.flatMap(({ dir, folder, manifest }) =>
    Object.entries(manifest.exports)
      .filter(([subpath, target]) => target.types && ![...PRIVATE_ENTRIES, "./vellum"].includes(subpath))
      .map(([subpath, { types }]) => {
        const name = subpath === "." ? folder : `${folder}-${basename(subpath)}`;
        return { dir, name, config: configFor(dir, join(dir, types), name, scratch) };
      }),
  );
  // One compiler for all of them takes seconds, where one each takes a minute.
  const additionalEntryPoints = entries.map(({ config }) => config.mainEntryPointFilePath);
  const compilerState = CompilerState.create(entries[0].config, { additionalEntryPoints });
  try {
    return entries.map(({ dir, name, config }) => {
      const { succeeded } = Extractor.invoke(config, { compilerState, localBuild: true, messageCallback });
      if (!succeeded) throw new Error(`API Extractor failed on ${dir}.`);
      const text = readFileSync(join(scratch, `${name}.api.md`), "utf8");
      return { file: join(dir, "api", `${name}.api.md`), text };
    });
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function messageCallback(message) {
  message.handled = message.logLevel !== "error";
}

function configFor(dir, entry, name, scratch) {
  const compilerOptions = {
    module: "NodeNext",
    target: "ES2023",
    strict: true,
    skipLibCheck: true,
    types: ["node"],
    typeRoots: [join(root, "node_modules/@types")],
  };
  return ExtractorConfig.prepare({
    packageJsonFullPath: join(dir, "package.json"),
    configObject: {
      projectFolder: dir,
      mainEntryPointFilePath: entry,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { compilerOptions, files: [entry] } },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: scratch,
        reportTempFolder: join(scratch, "temp"),
        includeForgottenExports: true,
      },
    },
  });
}
