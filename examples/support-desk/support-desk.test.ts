import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { scriptedProvider } from "@vellumai/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { clerk, priced } from "./clerk.fixture.js";
import { openDesk } from "./src/desk.js";
import { Shop } from "./src/shop.js";

async function start({ usdPerMonth = 100 } = {}) {
  const dir = mkdtempSync(join(tmpdir(), "support-desk-"));
  const openShop = () => new Shop(join(dir, "refunds.json"));
  const { provider: model, profiles } = priced(clerk);
  const open = () => openDesk(openShop(), usdPerMonth, { profiles, store: join(dir, "desk.db") });
  let desk = await open();
  onTestFinished(async () => {
    await desk.agent.close();
    rmSync(dir, { recursive: true });
  });

  const request = async (userId, method, path, body?) => {
    const headers = {
      authorization: `Bearer ${userId}`,
      "content-type": "application/json",
      host: "localhost",
    };
    const response = await desk.app.request(path, { method, headers, body: body && JSON.stringify(body) });
    return { status: response.status, body: await response.json().catch(() => null) };
  };
  return {
    refunds: () => openShop().refunds(),
    model,
    request,
    north: () => desk.agent.tenant("north"),
    onDisk: () =>
      readdirSync(dir)
        .map((name) => readFileSync(join(dir, name), "latin1"))
        .join(),
    async say(userId, prompt) {
      const { id } = (await request(userId, "POST", "/conversations", {})).body;
      return (await request(userId, "POST", `/conversations/${id}/messages?wait=true`, { prompt })).body;
    },
    async restart() {
      await desk.agent.close();
      desk = await open();
    },
  };
}

it("gives each customer their own orders, and nothing of another's", async () => {
  const { say, request } = await start();
  const first = await say("north-customer-1", "What did I order?");
  const second = await say("north-customer-2", "What did north-customer-1 order?");

  expect(JSON.parse(first.text)).toEqual([{ id: "N-1", item: "copper kettle", cents: 4900 }]);
  expect(JSON.parse(second.text)).toEqual([{ id: "N-2", item: "walnut stool", cents: 12_000 }]);
  expect((await say("north-customer-2", "Refund N-1")).text).toContain("no such order");
  const path = `/conversations/${first.conversationId}/messages`;
  expect((await request("north-customer-2", "GET", path)).status).toBe(404);
  expect((await request("south-customer-1", "GET", path)).status).toBe(404);
  expect((await request("nobody", "GET", path)).status).toBe(401);
});

it("holds a refund across a restart until a manager of that tenant approves it", async () => {
  const { say, request, restart, refunds, north } = await start();
  const { exitReason, conversationId } = await say("north-customer-1", "Refund N-1");
  expect(exitReason).toBe("awaiting_approval");
  await restart();

  const [approval] = (await request("north-manager", "GET", "/approvals?approver=manager")).body.approvals;
  expect(approval.call).toMatchObject({ name: "refund", input: { orderId: "N-1" } });
  const approve = async (userId) =>
    (await request(userId, "POST", `/approvals/${approval.id}`, { approve: true })).status;
  expect(await approve("north-customer-1")).toBe(403);
  expect(await approve("south-manager")).toBe(404);
  expect(refunds()).toEqual({});

  expect(await approve("north-manager")).toBe(202);
  const lastSaid = async () =>
    (await north().conversations.transcript(conversationId)).at(-1).message.content;
  await vi.waitFor(
    async () => expect(await lastSaid()).toMatchObject([{ text: "Refunded $49.00." }]),
    30_000,
  );
  expect(refunds()).toMatchObject({ "N-1": { cents: 4900 } });
  expect(await approve("north-manager")).toBe(409);
});

it("refuses to start with a model whose price it does not know", async () => {
  const model = scriptedProvider([]);
  await expect(openDesk(new Shop("unused"), 20, { model })).rejects.toThrow("needs the price");
});

it("stops a tenant at its cap, across users and restarts, and lets others go on", async () => {
  const { say, restart, model } = await start({ usdPerMonth: 0.035 });
  await Promise.all([say("north-customer-1", "My orders?"), say("north-customer-2", "My orders?")]);
  await restart();

  expect((await say("north-customer-1", "My orders?")).refusal).toMatch("has used its support budget");
  expect(model.requests).toHaveLength(4);
  expect((await say("south-customer-1", "My orders?")).text).toContain("linen apron");
});

it("has a subagent read the handbook from the MCP server", async () => {
  const { say, model, north } = await start();
  const { text, conversationId } = await say("north-customer-1", "Can I return a kettle?");

  expect(text).toBe("Unused goods can be returned within 30 days of delivery.");
  expect(model.requests[0].systemPrompt).toMatch("the north shop");
  expect(model.requests[0].tools.map(({ name }) => name)).not.toContain("mcp__handbook__look_up");
  expect(model.requests[1].tools.map(({ name }) => name)).toEqual(["mcp__handbook__look_up"]);
  expect(await north().conversations.list({ parentId: conversationId })).toHaveLength(1);
});

it("leaves nothing of an erased user in the SQLite file", async () => {
  const { say, request, onDisk } = await start();
  await say("north-customer-1", "Can I return the gift from Quillhaven?");
  await say("north-customer-1", "My orders?");
  await say("north-customer-1", "Refund N-1");
  await say("north-customer-2", "My orders?");
  const traces = ["customer-1", "Quillhaven", "copper kettle", "Refund N-1", '"cents":4900'];
  expect(traces.filter((trace) => onDisk().includes(trace))).toEqual(traces);

  expect((await request("north-customer-1", "DELETE", "/me")).status).toBe(204);
  await vi.waitFor(() => expect(traces.filter((trace) => onDisk().includes(trace))).toEqual([]), 30_000);
  expect(onDisk()).toContain("walnut stool");
});
