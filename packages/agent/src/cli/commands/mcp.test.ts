import { expect, it } from "vitest";
import { guardedShop } from "../../../../plugin-mcp/src/oauth.fixture.js";
import { official } from "../../../../plugin-mcp/src/setup.fixture.js";
import { call, echo, modelServer } from "../../model-server.fixture.js";
import { jsonLines, sandbox, until } from "../command.fixture.js";

it("signs in with a browser, refreshes once for two later processes, and signs out", async () => {
  const shop = await guardedShop();
  const { start, run } = sandbox({ "workspace/config.json": { mcpServers: { shop: { url: shop.url } } } });
  const login = start(["mcp", "login", "shop"]);
  const link = await until(() => new URL(login.output.stdout));
  const back = link.searchParams.get("redirect_uri");
  expect((await fetch(`${back}?state=other&code=x`)).status).toBe(404);
  await fetch(`${back}?${new URLSearchParams(shop.consent(link, "ada"))}`);
  expect(await login.done).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Signed in to shop."),
  });

  shop.access.clear();
  const replies = [1, 2].map(async () => {
    const { flags } = await modelServer([call("mcp__shop__whoami", {}), echo]);
    return (await run(["run", ...flags, "--allow", "mcp__*", "Who am I?"])).stdout;
  });
  expect([await Promise.all(replies), shop.refreshes]).toEqual([Array(2).fill("ada [redacted]\n"), 1]);
  expect((await run(["mcp", "logout", "shop"])).status).toBe(0);
  expect(jsonLines((await run(["mcp", "list", "--json"])).stdout)).toMatchObject([
    { name: "shop", isSignedIn: false },
  ]);
});

it("sends a server's prompt from the chat, and puts its questions there", async () => {
  const { run } = sandbox({ "workspace/config.json": { mcpServers: { all: official("everything") } } });
  const { flags, requests } = await modelServer([call("mcp__all__trigger-elicitation-request", {}), echo]);
  const lines = ["/prompts", "/all:args-prompt", "Oslo", "y", "", "Ada", "maybe", "y", ...Array(20).fill("")];
  const { stdout, stderr } = await run(["chat", ...flags, "--allow", "mcp__*"], { input: lines.join("\n") });
  expect(stderr).toContain("/all:args-prompt city [state]");
  expect(JSON.stringify(requests[0].body.messages.at(-1))).toContain("weather in Oslo");
  expect(stdout).toMatch(/"name": "Ada".*"check": true/s);
});
