// Makes a whole release in a clone of the last commit, against a registry on loopback, and uses the result.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { actAsNewUser, exec } from "./install/new-user.mjs";
import { readManifest, root, writeManifest } from "./workspace.mjs";

const scratch = mkdtempSync(join(tmpdir(), "release-"));
const [clone, tools, user] = ["clone", "tools", "user"].map((name) => join(scratch, name));
for (const dir of [tools, user]) {
  mkdirSync(dir);
  writeManifest(dir, { private: true });
}

await exec(tools, ["npm", "install", "verdaccio@~6.2.9"]);
const config = {
  self_path: tools,
  storage: join(tools, "storage"),
  packages: { "@vellumai/*": { access: "$all", publish: "$all" } },
  log: { type: "stdout", level: "error" },
};
const serve = `const server = await (await import("verdaccio")).runServer(${JSON.stringify(config)});
server.listen(0, "127.0.0.1", () => process.send(server.address().port));`;
const registry = spawn(process.execPath, ["--input-type=module", "--eval", serve], {
  cwd: tools,
  stdio: ["ignore", "inherit", "inherit", "ipc"],
});
process.on("exit", () => {
  registry.kill();
  rmSync(scratch, { recursive: true, force: true });
});
const [port] = await once(registry, "message");
const url = `http://127.0.0.1:${port}`;

const inClone = (...command) => exec(clone, command);
await exec(scratch, ["git", "clone", "--quiet", root, clone]);
// From any other branch, pnpm asks before it publishes.
await inClone("git", "checkout", "--quiet", "-B", "main");
// The registry lets anyone publish, but npm will not try without a token.
writeFileSync(join(clone, ".npmrc"), `//127.0.0.1:${port}/:_authToken=anonymous\n`);
await inClone("git", "config", "user.name", "Rehearsal");
await inClone("git", "config", "user.email", "rehearsal@example.com");
await inClone("npx", "-y", readManifest(root).packageManager, "install", "--frozen-lockfile");

const contract = join(clone, "packages/plugin-api");
const before = readManifest(contract).version;
appendFileSync(
  join(contract, "src/runs.ts"),
  "\n/** Added by a rehearsal. */\nexport type Rehearsal = true;\n",
);
await inClone("npm", "run", "api:update");
// Changesets that are waiting for a release would cover this change too.
await inClone("git", "rm", "--quiet", "--ignore-unmatch", ".changeset/*.md");
await assert.rejects(inClone("npm", "run", "release:version"), /needs a (minor|major) changeset/);
await inClone("git", "checkout", "HEAD", "--", ".changeset");
console.log("The gate stops a change that has no changeset.");

const changeset =
  '---\n"@vellumai/plugin-api": minor\n"@vellumai/runtime": patch\n---\n\nRehearse a release.\n';
writeFileSync(join(clone, ".changeset/rehearsal.md"), changeset);
await inClone("npm", "run", "release:version");
await inClone("git", "add", "--all");
await inClone("git", "commit", "--message", "Release");
await inClone("npm", "run", "release:publish", "--", url);
const { version } = readManifest(contract);
assert.notEqual(version, before);
assert.match(readFileSync(join(contract, "CHANGELOG.md"), "utf8"), /Rehearse a release/);
console.log(`Published and tagged:\n${await inClone("git", "tag", "--points-at", "HEAD")}`);

await exec(user, ["npm", "config", "set", "@vellumai:registry", url, "--location", "project"]);
await exec(user, ["npm", "install", "@vellumai/agent"]);
assert.equal(readManifest(join(user, "node_modules/@vellumai/plugin-api")).version, version);
await actAsNewUser(user, {
  specifier: (name) => `@vellumai/${name}`,
  nodes: [process.execPath],
  env: { "npm_config_@vellumai:registry": url },
});
process.exit();
