// node scripts/check-install.mjs [--node OTHER_NODE]... [--only lint|tarballs|git|deploy] [--built]
// Checks what users get. The git install is of the last commit; the tarballs are of the working tree.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { actAsNewUser, exec, listen } from "./install/new-user.mjs";
import { checkDeployments, TOOLS } from "./install/platforms.mjs";
import { packTarballs } from "./install/tarballs.mjs";
import { pnpm, readManifest, root, writeManifest } from "./workspace.mjs";

const { values } = parseArgs({
  options: { node: { type: "string", multiple: true }, only: { type: "string" }, built: { type: "boolean" } },
});
const nodes = [process.execPath, ...(values.node ?? [])];
const scratch = mkdtempSync(join(tmpdir(), "install-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

if (!values.built) pnpm(["run", "--silent", "build:all"]);
const tarballs = packTarballs(join(scratch, "packed"));

// Our scope points at a registry that has nothing, and notes whatever it is asked for.
const asked = [];
const emptyRegistry = await listen((request, response) => {
  asked.push(request.url);
  response.writeHead(404).end();
});
const env = { "npm_config_@vellumai:registry": emptyRegistry };

async function installed(name, specs) {
  const dir = join(scratch, name);
  mkdirSync(dir);
  writeManifest(dir, { private: true });
  await exec(dir, ["npm", "install", ...specs], env);
  return dir;
}

const checks = {
  async lint() {
    const bin = (name) => join(root, "node_modules/.bin", name);
    for (const tarball of tarballs) {
      await Promise.all([
        exec(scratch, [bin("publint"), "--strict", tarball]),
        exec(scratch, [bin("attw"), "--profile", "esm-only", "--no-definitely-typed", tarball]),
      ]);
    }
    console.log(`  ${tarballs.length} packages pass publint and attw`);
  },
  async tarballs() {
    await actAsNewUser(await installed("tarballs", tarballs), {
      specifier: (name) => `@vellumai/${name}`,
      nodes,
      env,
    });
    // Nor must one tarball alone send npm looking for the others.
    await installed(
      "alone",
      tarballs.filter((file) => basename(file).startsWith("vellumai-testing-")),
    );
  },
  async deploy() {
    await checkDeployments(await installed("deploy", [...tarballs, ...TOOLS]));
  },
  async git() {
    const umbrella = readManifest(root).name;
    const specifier = (name) => (name === "agent" ? umbrella : `${umbrella}/${name}`);
    await actAsNewUser(await installed("git", [`git+${pathToFileURL(root)}`]), { specifier, nodes, env });
  },
};

await Promise.all(
  (values.only ? [values.only] : Object.keys(checks)).map(async (name) => {
    await checks[name]();
    console.log(`${name} passed after ${Math.round(performance.now() / 1000)} s`);
  }),
);
assert.deepEqual(asked, [], "npm asked a registry for a package of our scope.");
