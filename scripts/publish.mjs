// node scripts/publish.mjs REGISTRY_URL publishes the versions that the registry lacks, and tags them.
import { buildAll, conclude, pnpm } from "./workspace.mjs";

const registry = process.argv[2] ?? "";
if (!URL.canParse(registry) || /(^|\.)(npmjs\.(org|com)|yarnpkg\.com)\.?$/.test(new URL(registry).hostname)) {
  conclude(["Name a registry of your own: npm run release:publish -- URL. The scope on npm is not ours."]);
} else {
  buildAll();
  pnpm(["run", "api:check"]);
  // The option outranks any registry that an .npmrc gives the scope.
  pnpm([
    "publish",
    "--recursive",
    "--access=public",
    `--registry=${registry}`,
    `--@vellumai:registry=${registry}`,
  ]);
  pnpm(["exec", "changeset", "tag"]);
}
