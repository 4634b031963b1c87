import { packages } from "./scripts/workspace.mjs";

/** What a package may import besides `plugin-api`, which imports nothing. Plugins may import nothing more. */
const MAY_IMPORT = {
  "provider-kit": ["runtime"],
  "provider-ai-sdk": ["runtime", "provider-kit"],
  "provider-http": ["runtime", "provider-kit"],
  "store-sql": ["runtime"],
  testing: ["runtime"],
  loader: ["runtime"],
  server: ["runtime"],
  cluster: ["runtime", "store-sql"],
  agent: packages().map(({ folder }) => folder),
};

/** The runtime's folders, from the top. Each takes values only from those after it, `api` and `store`. */
const LAYERS = [
  "host",
  "conversation",
  "loop",
  "tools|compaction",
  "model",
  "plugins",
  "hooks|faults",
  "history",
  "waiting",
  "errors",
];

const RUNTIME = "^packages/runtime/src/";
const TYPE_ONLY = ["type-only", "type-import"];

function packageRule({ folder, manifest }) {
  const declared = { ...manifest.dependencies, ...manifest.peerDependencies };
  const allowed = ["plugin-api", ...(MAY_IMPORT[folder] ?? [])].filter(
    (name) => `@vellumai/${name}` in declared,
  );
  return {
    name: `${folder}-imports-only-allowed-and-declared-packages`,
    from: { path: `^packages/${folder}/` },
    to: { path: "^packages/", pathNot: `^packages/(${[folder, ...allowed].join("|")})/` },
  };
}

function folderRule(folder, below) {
  return {
    name: `runtime-${folder}-imports-downwards`,
    from: { path: `${RUNTIME}${folder}/` },
    to: {
      path: RUNTIME,
      pathNot: `${RUNTIME}(${[folder, ...below].join("|")})/`,
      dependencyTypesNot: TYPE_ONLY,
    },
  };
}

const rules = [
  ...packages().map(packageRule),
  ...LAYERS.flatMap((layer, index) =>
    layer.split("|").map((folder) => folderRule(folder, [...LAYERS.slice(index + 1), "api", "store"])),
  ),
  folderRule("store", ["errors"]),
  folderRule("api", []),
  folderRule("ui", ["api", "history", "errors"]),
  {
    name: "runtime-folder-has-a-layer",
    from: { path: `${RUNTIME}[^/]+/`, pathNot: `${RUNTIME}(${LAYERS.join("|")}|api|store|ui)/` },
    to: {},
  },
  {
    name: "plugins-and-examples-import-only-types-from-the-contract",
    from: { path: "^(packages/plugin-|examples/)" },
    to: { path: "^packages/plugin-api/", dependencyTypesNot: TYPE_ONLY },
  },
  { name: "no-cycles", from: {}, to: { circular: true, viaOnly: { dependencyTypesNot: TYPE_ONLY } } },
  {
    name: "declared-dependencies-only",
    from: { path: "^packages/" },
    to: { dependencyTypes: ["npm-no-pkg", "npm-unknown"], dependencyTypesNot: ["npm-peer"] },
  },
  { name: "resolvable", from: {}, to: { couldNotResolve: true } },
];

export default {
  forbidden: rules.map((rule) => ({ severity: "error", ...rule })),
  options: {
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
    doNotFollow: { path: "node_modules" },
    exclude: { path: "\\.(test|fixture)\\." },
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "node", "default", "types"],
    },
  },
};
