import { join } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { type AgentOptions, createAgent, type Runtime } from "@vellumai/agent";
import { createServer } from "@vellumai/server";
import { Hono } from "hono";
import { refundApproval } from "./refund-approval.js";
import type { Shop } from "./shop.js";
import { spendingCap } from "./spending-cap.js";
import { deskTools } from "./tools.js";

const root = join(import.meta.dirname, "..");

export async function openDesk(
  shop: Shop,
  usdPerMonth: number,
  options: AgentOptions,
): Promise<{ agent: Runtime; app: Hono; drain(): void }> {
  const handbook = { command: process.execPath, args: [join(root, "handbook-server.js")] };
  const agent = await createAgent({
    ...options,
    // With a cost limit, the agent refuses to start unless it knows the model's price, which the cap needs.
    limits: { maxTurnCostUsd: 1, ...options.limits },
    systemPrompt: ({ tenantId }) => `You are the ${tenantId} shop's support desk. Do not guess: use tools.`,
    tools: await deskTools(shop),
    plugins: [refundApproval(shop), spendingCap(usdPerMonth)],
    mcpServers: { handbook: { ...handbook, riskLevel: "low", deferred: true } },
    // The customer is not the one to ask about a refund; refund-approval asks a manager.
    defaults: { permissions: { allow: ["refund"] }, mcp: { startupWaitMs: 25_000 } },
  });

  const api = createServer({
    runtime: agent,
    chat: { aiVersion: 7 },
    show: { progress: true },
    authenticate(request) {
      const account = shop.signIn(request);
      const toolNames = shop.isManager(account?.userId)
        ? ["ask_handbook", "mcp__handbook__look_up"]
        : undefined;
      return account && { ...account, toolNames, maxSteps: 10 };
    },
    canApprove: ({ userId }, { approver }) => approver === "manager" && shop.isManager(userId),
    canSet: ({ userId }, field) => field === "metadata" || (field === "input" && shop.isManager(userId)),
  });

  const app = new Hono().route("/", api).delete("/me", async (c) => {
    const account = shop.signIn(c.req.raw);
    if (account) await agent.tenant(account.tenantId).users.erase(account.userId);
    return c.body(null, account ? 204 : 401);
  });
  return { agent, app: app.use(serveStatic({ root: join(root, "public") })), drain: api.drain };
}
