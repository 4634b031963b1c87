import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { start } from "../../runtime/src/runtime.fixture.js";
import { tempFolder } from "../../store-sql/src/databases.fixture.js";
import { loadPlugin } from "./index.js";

function pluginWith(hook) {
  const folder = join(tempFolder(), "own");
  mkdirSync(join(folder, "hooks"), { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "name": "own", "type": "module" }');
  writeFileSync(join(folder, "hooks/pre-model-call.js"), `export default ${hook};`);
  return loadPlugin(folder).then(({ plugin }) => plugin);
}

const reply = ({ systemPrompt }) => systemPrompt;
const say = async (to) => (await to.send({ prompt: "Hi" }).result).text;

test("the operator's plugin, in its own process, writes in the right tenant even after its hook has ended", async () => {
  const plugin = await pluginWith(`async ({ host, scope }) => {
    setTimeout(() => host.store.write([{ key: "late", value: scope.tenantId }]), 30);
    const [here, south] = await Promise.all([host, host.tenant("south")].map(({ store }) => store.get("late")));
    return { systemPrompt: here?.value + " " + south?.value };
  }`);
  const { runtime } = await start(reply, { plugins: [plugin] });
  const all = () => Promise.all([runtime.tenant("north"), runtime.tenant("south"), runtime].map(say));
  await expect
    .poll(all, { interval: 60, timeout: 20_000 })
    .toEqual(["north south", "south south", "null south"]);
});

test("a tenant's plugin has no process while the tenant is idle, and a new one for its next turn", async () => {
  const { runtime } = await start(reply, { limits: { tenantIdleMs: 50 } });
  const north = runtime.tenant("north");
  await north.plugins.load(await pluginWith("() => ({ systemPrompt: String(process.pid) })"));
  const pid = await say(north);
  expect(Number(pid)).not.toBe(process.pid);
  // Signal 0 only asks whether the process exists.
  const exists = () =>
    Promise.resolve()
      .then(() => process.kill(Number(pid), 0))
      .catch(() => false);
  await expect.poll(exists, { timeout: 20_000 }).toBe(false);
  expect(await say(north)).toMatch(new RegExp(`^(?!${pid}$)\\d+$`));
});

test("a warning names the skills and servers of a tenant's plugin, which are not read", async () => {
  const folder = join(tempFolder(), "own");
  mkdirSync(join(folder, "skills"), { recursive: true });
  writeFileSync(join(folder, "mcp.json"), "{}");
  const { plugin } = await loadPlugin(folder);
  const warn = vi.fn();
  const logger = { debug() {}, info() {}, warn, error() {}, child: () => logger };
  const { runtime } = await start(reply, { logger, plugins: [{ ...plugin, name: "operators" }] });
  await runtime.tenant("north").plugins.load(plugin);
  expect(warn.mock.calls).toEqual([
    [
      { plugin: "own", tenantId: "north", path: folder },
      `Plugin "own" is a tenant's, so its mcp.json and skills/ will not be read.`,
    ],
  ]);
});
