import { packages } from "./scripts/workspace.mjs";

/** What a package may import besides `plugin-api`, which imports nothing. Plugins may import nothing more. */
const MAY_IMPORT = {
  "provider-kit": ["runtime"],
  "provider-ai-sdk": ["runtime", "provider-kit"],
  "provider-http": ["runtime", "provider-kit"],
  "store-sql": ["runtime"],
  sandbox: ["runtime"],
  testing: ["runtime", "plugin-tape"],
  loader: ["runtime", "sandbox", "plugin-tape", "testing"],
  server: ["runtime", "plugin-tape"],
  cluster: ["runtime", "store-sql"],
  agent: packages().map(({ folder }) => folder),
};

/** The runtime's parts, from the top. Each imports values and types only from those after it. */
const LAYERS = [
  "host",
  "conversation",
  "run",
  "engine.ts",
  "model|listeners.ts",
  "plugins",
  "faults",
  "hooks",
  "log",
  "api",
  "store",
  "waiting",
  "errors",
];

/** The port that providers implement. It imports nothing of ours, so any layer may name it. */
const PROVIDER_PORT = "model/provider.ts";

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

function layerRule(part, below) {
  return {
    name: `runtime-${part}-imports-downwards`,
    from: { path: `${RUNTIME}${part}(/|$)` },
    to: { path: RUNTIME, pathNot: `${RUNTIME}(${[part, ...below].join("|")})(/|$)` },
  };
}

const rules = [
  ...packages().map(packageRule),
  ...LAYERS.flatMap((layer, index) =>
    layer.split("|").map((part) => layerRule(part, [...LAYERS.slice(index + 1), PROVIDER_PORT])),
  ),
  layerRule(PROVIDER_PORT, []),
  layerRule("ui", ["public.ts"]),
  {
    name: "runtime-folder-has-a-layer",
    from: { path: `${RUNTIME}[^/]+/`, pathNot: `${RUNTIME}(${LAYERS.join("|")}|ui)/` },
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
