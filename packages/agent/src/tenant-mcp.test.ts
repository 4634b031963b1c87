import { existsSync } from "node:fs";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import mcp from "../../plugin-mcp/src/index.js";
import { guardedShop } from "../../plugin-mcp/src/oauth.fixture.js";
import { listen, sessionHttp, statelessHttp } from "../../plugin-mcp/src/setup.fixture.js";
import { folder, hasSandbox } from "../../sandbox/src/sandbox.fixture.js";
import { createAgent, tenantMcp } from "./index.js";

afterEach(() => vi.unstubAllEnvs());

const hostOf = ({ url }) => new URL(url).host;
const variable = (name) => `\${${name}}`;

/** An agent whose tenant "north" has this plugin, and whose model calls the tool that a prompt names. */
async function agentWith(plugin, options = {}) {
  const warnings = [];
  const warn = (_fields, message) => warnings.push(message);
  const logger = { debug() {}, info() {}, warn, error: warn, child: () => logger };
  const model = scriptedProvider(({ messages }) => {
    const [last] = messages.at(-1).content;
    return last.type === "tool_result" ? last.content : toolCall(last.text);
  });
  const defaults = { memory: false, permissions: false };
  const tenantPlugins = (id) => (id === "north" ? [plugin] : []);
  const agent = await createAgent({ model, logger, defaults, tenantPlugins, ...options });
  onTestFinished(() => agent.close());
  const send = (prompt, id = "north") => agent.tenant(id).send({ prompt, userId: "ada" }).result;
  return { send, warnings, use: async (tool, id?) => (await send(tool, id)).text };
}

test("a tenant's server works beside the operator's, for that tenant alone, and gets no variable", async () => {
  vi.stubEnv("SHOP_TOKEN", "host-secret");
  const state = { extra: [{ name: "ping" }] };
  const own = { ...(await sessionHttp(state)), headers: { authorization: variable("SHOP_TOKEN:-unset") } };
  const plugin = await tenantMcp({ own }, { net: [hostOf(own)] });
  const { use } = await agentWith(plugin, { mcpServers: { ours: await statelessHttp(state) } });
  expect([await use("mcp__own__ping"), await use("mcp__ours__ping")]).toEqual(["ran ping", "ran ping"]);
  expect(state.authorization).toBe("unset");
  expect(await use("mcp__own__ping", "south")).not.toBe("ran ping");
});

test("no private address is reached unless it is granted, even by a redirect or by discovery", async () => {
  let requests = 0;
  const closed = { url: await listen(() => new Response(`${++requests}`)) };
  const redirecting = { url: await listen(() => Response.redirect(closed.url, 307)) };
  const shop = Object.assign(await guardedShop(), { issuer: new URL(closed.url).origin });
  const granted = {
    net: ["*", hostOf(redirecting), hostOf(shop)],
    redirectUrl: "https://app.example/callback",
  };

  const byDefault = await agentWith(await tenantMcp({ closed }));
  await byDefault.send("none");
  expect(byDefault.warnings).toEqual([expect.stringContaining(`does not allow ${hostOf(closed)}`)]);
  const { use, warnings } = await agentWith(
    await tenantMcp({ redirecting, shop: { url: shop.url } }, granted),
  );
  expect(await use("mcp__shop__sign_in")).toContain(`does not allow ${hostOf(closed)}`);
  expect(warnings).toEqual([expect.stringMatching(/"redirecting" is unavailable.*not followed/)]);
  expect(requests).toBe(0);
});

test("a tenant's program does not start without a sandbox, nor through the plain plugin", async () => {
  const at = folder();
  const servers = { own: { command: "touch", args: [at("ran")], env: { PLUGIN_DATA: at("made") } } };
  const { send, warnings } = await agentWith(await tenantMcp(servers));
  await send("none");
  expect(warnings).toEqual([expect.stringContaining("only if the operator gives it a sandbox")]);
  const plain = await agentWith(mcp({ mcpServers: servers }));
  expect(
    await plain.send("none").then(
      ({ error }) => error,
      (error) => error,
    ),
  ).toMatchObject({
    message: expect.stringContaining("Use tenantMcp"),
  });
  expect([existsSync(at("ran")), existsSync(at("made"))]).toEqual([false, false]);
});

test.skipIf(!hasSandbox)("in a sandbox, it reads only what the operator grants", async () => {
  vi.stubEnv("SHOP_TOKEN", "host-secret");
  const secrets = folder({ secret: "hush" });
  const at = folder({
    "server.cjs": `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, params } = JSON.parse(line);
      const text = [require("fs").existsSync("${secrets("secret")}"), process.env.TOKEN, process.env.SHOP_TOKEN].join();
      const about = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: { ...about, tools: [{ name: "look" }], content: [{ type: "text", text }] } }));
    });`,
  });
  const own = {
    command: process.execPath,
    args: [at("server.cjs")],
    env: { TOKEN: variable("SHOP_TOKEN:-unset") },
  };
  const { use } = await agentWith(
    await tenantMcp({ own }, { sandbox: true, net: [], read: [at("."), process.execPath] }),
  );
  expect(await use("mcp__own__look")).toBe("false,unset,");
});

test("too many servers are refused", async () => {
  const servers = Object.fromEntries(Array.from({ length: 65 }, (_, at) => [`s${at}`, { command: "true" }]));
  await expect(tenantMcp(servers)).rejects.toThrow("at most 64");
});
