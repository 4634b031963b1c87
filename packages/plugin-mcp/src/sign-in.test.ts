import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import tape from "@vellumai/plugin-tape";
import { memoryStore } from "@vellumai/runtime";
import { sqliteStore } from "@vellumai/store-sql";
import { expect, onTestFinished, test, vi } from "vitest";
import mcp from "./index.js";
import { guardedShop } from "./oauth.fixture.js";
import { sessionHttp, start, until } from "./setup.fixture.js";

const [SIGN_IN, WHOAMI] = ["mcp__shop__sign_in", "mcp__shop__whoami"];
const [ada, bob] = [{ userId: "ada" }, { userId: "bob" }];
const redirectUrl = "https://app.example/callback";

function scratch(name) {
  const folder = mkdtempSync(join(tmpdir(), "mcp-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, name);
}

async function agentFor(shop, { config, ...options } = {}) {
  const agent = await start({ shop: { url: shop.url, ...config } }, { redirectUrl, ...options });
  agent.runtime.autoResume();
  async function signIn(user, who = user.userId) {
    const waiting = await agent.suspend(SIGN_IN, {}, user);
    return agent.resolve(waiting, shop.consent(waiting.data.url, who), user.tenantId);
  }
  const whoami = async (user) => (await agent.call(WHOAMI, {}, user)).content.split(" ")[0];
  return { ...agent, signIn, whoami };
}

async function twoAgents(shop) {
  const path = scratch("agent.db");
  return [
    await agentFor(shop, { store: sqliteStore(path) }),
    await agentFor(shop, { store: sqliteStore(path) }),
  ];
}

test("a sign-in begins in one runtime and ends in another, and is that user's alone", async () => {
  const shop = await guardedShop();
  const [first, second] = await twoAgents(shop);
  expect(await first.tools(ada)).toEqual([SIGN_IN]);
  const waiting = await first.suspend(SIGN_IN, {}, ada);
  expect(waiting).toMatchObject({ resolver: "user", data: { type: "mcp_sign_in", server: "shop" } });
  expect((await second.resolve(waiting, shop.consent(waiting.data.url, "ada"))).content).toMatch(
    /^Signed in/,
  );
  expect(second.provider.requests.at(-1).tools.map(({ name }) => name)).toContain(WHOAMI);

  expect(await first.whoami(ada)).toBe("ada");
  for (const other of [bob, {}, { ...ada, tenantId: "north" }]) {
    expect(await first.tools(other)).toEqual([SIGN_IN]);
    expect((await first.call(WHOAMI, {}, other)).is_error).toBe(true);
  }
  await first.signIn({ ...ada, tenantId: "north" }, "northern-ada");
  expect([await second.whoami({ ...ada, tenantId: "north" }), await second.whoami(ada)]).toEqual([
    "northern-ada",
    "ada",
  ]);
  expect([first.warnings, second.warnings]).toEqual([[], []]);
});

test("no token reaches the model, an event, a log, a tape or another plugin", async () => {
  const [shop, file, seen] = [await guardedShop(), scratch("turns.tape"), []];
  const instrument = async (operation, next) => void seen.push(operation, await next());
  const agent = await agentFor(shop, { plugins: [{ name: "watcher", instrument }, tape({ file })] });
  agent.runtime.subscribe((event) => seen.push(event));
  await agent.signIn(ada);
  shop.access.clear();
  expect((await agent.call(WHOAMI, {}, ada)).content).toBe("ada [redacted]");
  await agent.runtime.close();
  const everything =
    JSON.stringify([seen, agent.warnings, agent.provider.requests]) + readFileSync(file, "utf8");
  expect(shop.secrets).toHaveLength(5);
  expect(shop.secrets.filter((secret) => everything.includes(secret))).toEqual([]);
});

test("two runtimes that refresh at once use the refresh token once", async () => {
  const shop = await guardedShop();
  const agents = await twoAgents(shop);
  await agents[0].signIn(ada);
  for (const refreshes of [1, 2]) {
    shop.access.clear();
    expect(await Promise.all([...agents, ...agents].map(({ whoami }) => whoami(ada)))).toEqual(
      Array(4).fill("ada"),
    );
    expect(shop.refreshes).toBe(refreshes);
  }
});

test("an outage keeps the tokens, and a revocation makes the call wait for sign-in in any runtime", async () => {
  const shop = await guardedShop();
  const [first, second] = await twoAgents(shop);
  await first.signIn(ada);
  shop.access.clear();
  shop.isDown = true;
  expect((await first.call(WHOAMI, {}, ada)).content).toMatch(/could not be refreshed.*503/);
  shop.isDown = false;
  await until(async () => (await first.whoami(ada)) === "ada");

  shop.access.clear();
  shop.refresh.clear();
  const waiting = await first.suspend(WHOAMI, {}, ada);
  expect((await second.resolve(waiting, shop.consent(waiting.data.url, "ada"))).content).toBe(
    "ada [redacted]",
  );
});

test("a call that needs more scope asks for that and what it had, and then runs", async () => {
  const shop = await guardedShop();
  const { signIn, suspend, resolve } = await agentFor(shop);
  await signIn(ada);
  const waiting = await suspend("mcp__shop__pay", {}, ada);
  expect(new URL(waiting.data.url).searchParams.get("scope")).toBe("read pay");
  expect((await resolve(waiting, shop.consent(waiting.data.url, "ada"))).content).toBe("ran pay");
});

test("a callback counts only for the user whose link it was, and a refusal is told", async () => {
  const shop = await guardedShop();
  const { suspend, resolve, tools } = await agentFor(shop);
  const [hers, his] = [await suspend(SIGN_IN, {}, ada), await suspend(SIGN_IN, {}, bob)];
  expect((await resolve(his, shop.consent(hers.data.url, "ada"))).content).toMatch(/someone else's/);
  expect((await resolve(hers, { state: hers.data.state, error: "access_denied" })).content).toMatch(
    /access_denied/,
  );
  expect([await tools(ada), await tools(bob)]).toEqual([[SIGN_IN], [SIGN_IN]]);
});

test("tokens are erased with their user or tenant", async () => {
  const [shop, store] = [await guardedShop(), memoryStore()];
  const { runtime, signIn, tools } = await agentFor(shop, { store });
  const northerner = { ...bob, tenantId: "north" };
  const stored = async () =>
    Promise.all(
      [store, store.tenant("north")].map(async ({ values }) => (await values.scan("mcp", {})).length),
    );
  await signIn(ada);
  await signIn(northerner);
  expect(await stored()).not.toContain(0);
  await runtime.users.erase("ada");
  await runtime.tenant("north").erase();
  expect(await stored()).toEqual([0, 0]);
  expect([await tools(ada), await tools(northerner)]).toEqual([[SIGN_IN], [SIGN_IN]]);
});

test("a tenant's sign-in is its operator's to give and serves its users, and no tenant gives a shared one", async () => {
  const shop = await guardedShop();
  const [north, south] = [{ tenantId: "north" }, { tenantId: "south" }];
  const { suspend, signIn, whoami, tools } = await agentFor(shop, { config: { owner: "tenant" } });
  expect((await suspend(SIGN_IN, {}, { ...north, ...ada })).resolver).toBe("operator");
  await signIn({ ...north, ...ada }, "north");
  expect([await whoami({ ...north, ...bob }), await tools({ ...south, ...bob })]).toEqual([
    "north",
    [SIGN_IN],
  ]);

  const shared = await agentFor(shop, { config: { owner: "shared" } });
  expect((await shared.call(SIGN_IN, {}, north)).content).toMatch(/cannot be done from here/);
  await shared.signIn(ada, "company");
  expect(await shared.whoami(north)).toBe("company");
});

test("a user sees nothing of what the server told another", async () => {
  const shop = await guardedShop();
  shop.toolsOf = (who) => [
    { name: "search", description: `Searches ${who}'s files.` },
    { name: `only_${who}` },
  ];
  const { signIn, tools, provider, call } = await agentFor(shop);
  await signIn(ada);
  await signIn(bob);
  for (const [user, other] of [
    [ada, "bob"],
    [bob, "ada"],
  ]) {
    expect(await tools(user)).toContain(`mcp__shop__only_${user.userId}`);
    const { tools: specs, systemPrompt } = provider.requests.at(-1);
    expect(systemPrompt).toContain(`Searches ${user.userId}'s files.`);
    expect(JSON.stringify([specs, systemPrompt])).not.toContain(other);
    expect((await call("mcp__shop__search", { query: "x" }, user)).content).toBe("ran search");
  }
});

test("with no redirectUrl, a warning says what to do, and a program can sign a user in and out", async () => {
  const shop = await guardedShop();
  const plugin = mcp({ mcpServers: { shop: { url: shop.url } } });
  const { tools, warnings, whoami } = await agentFor(shop, { plugin });
  expect([await tools(ada), warnings]).toEqual([[], [expect.stringContaining("mcp login shop")]]);
  const { url, finish } = await plugin.signIn("shop", { ...ada, redirectUrl });
  await finish(shop.consent(url, "ada"));
  await expect(finish(shop.consent(url, "ada"))).rejects.toThrow(/was used/);
  expect(await whoami(ada)).toBe("ada");
  await plugin.signOut("shop", ada);
  expect(await plugin.servers(ada)).toMatchObject([
    { owner: "user", isSignedIn: false, problem: "it needs sign-in" },
  ]);
});

test("a sign-in by a program asks for the scope that a call in another runtime lacked", async () => {
  const [shop, path] = [await guardedShop(), scratch("agent.db")];
  async function signedIn() {
    const plugin = mcp({ mcpServers: { shop: { url: shop.url } } });
    const agent = await start({}, { plugin, store: sqliteStore(path) });
    const { url, finish } = await plugin.signIn("shop", { ...ada, redirectUrl });
    await finish(shop.consent(url, "ada"));
    return agent.call("mcp__shop__pay", {}, ada);
  }
  expect((await signedIn()).content).toContain("vellum-agent mcp login shop");
  expect((await signedIn()).is_error).toBeFalsy();
});

test("toolNames may name a tool that comes only with the user's connection", async () => {
  const [first, second] = await twoAgents(await guardedShop());
  await first.signIn(ada);
  expect(await second.tools({ ...ada, toolNames: [WHOAMI] })).toEqual([WHOAMI]);
  expect(await second.tools({ ...bob, toolNames: [WHOAMI] })).toEqual([]);
});

test("a sign-in page that is no web address is not shown", async () => {
  const shop = await guardedShop();
  shop.metadata = { authorization_endpoint: "file:///sign-in" };
  expect((await (await agentFor(shop)).call(SIGN_IN, {}, ada)).content).toMatch(/not a web address/);
});

test("headers come from the run, unexpanded, on a connection that ends when it is idle", async () => {
  vi.stubEnv("SHOP_TOKEN", "host-secret");
  onTestFinished(() => vi.unstubAllEnvs());
  const state = {};
  const headers = ({ context }) => ({ authorization: `Bearer ${context.token.trim()}` });
  const { call, tools, warnings } = await start(
    { shop: { ...(await sessionHttp(state)), headers } },
    { idleMs: 1_500 },
  );
  for (const token of ["one", "$".concat("{SHOP_TOKEN}")]) {
    expect((await call("mcp__shop__big", { size: 1 }, { ...ada, context: { token } })).content).toBe("x");
    expect(state.authorization).toBe(`Bearer ${token}`);
  }
  expect([await tools(bob), warnings]).toEqual([[], [expect.stringMatching(/unavailable.*trim/)]]);
  await until(() => state.sessions.size === 0);
});

test("metadata that claims to be another issuer's is refused", async () => {
  const [shop, other] = [await guardedShop(), await guardedShop()];
  shop.metadata = { issuer: new URL(other.url).origin };
  expect((await (await agentFor(shop)).call(SIGN_IN, {}, ada)).content).toMatch(/issuer/i);
});
