import { fileURLToPath } from "node:url";
import { createAgent, type Model, type Runtime } from "@vellumai/agent";
import { createServer } from "@vellumai/server";
import { Hono } from "hono";
import { managersOf, refundApproval } from "./refund-approval.js";
import type { Shop } from "./shop.js";
import { spendingCap } from "./spending-cap.js";
import { deskTools } from "./tools.js";

export interface DeskOptions {
  model: Model;
  /** The SQLite file. */
  store: string;
  shop: Shop;
  tokensPerMonth: number;
}

export async function openDesk(options: DeskOptions): Promise<{ agent: Runtime; app: Hono }> {
  const { model, store, shop, tokensPerMonth } = options;
  const handbook = fileURLToPath(new URL("../handbook-server.js", import.meta.url));
  const agent = await createAgent({
    model,
    store,
    systemPrompt: "You are a shop's support desk. Look things up with your tools, and do not guess.",
    tools: deskTools(shop),
    plugins: [refundApproval(shop), spendingCap(tokensPerMonth)],
    mcpServers: { handbook: { command: process.execPath, args: [handbook], riskLevel: "low" } },
    defaults: {
      // The customer is not the one to ask about a refund; refund-approval asks a manager.
      permissions: { allow: ["refund"] },
      mcp: { startupWaitMs: 25_000 },
    },
  });

  const api = createServer({
    runtime: agent,
    authenticate(request) {
      const account = shop.signIn(request);
      return account && { userId: account.userId, metadata: { tenant: account.tenant } };
    },
    canApprove(caller, approval) {
      const account = shop.accounts.find(({ userId }) => userId === caller.userId);
      const isManager = account?.role === "manager" && approval.approver === managersOf(account.tenant);
      return isManager && approval.userId !== account.userId;
    },
  });

  const app = new Hono().route("/", api).delete("/me", async (c) => {
    const account = shop.signIn(c.req.raw);
    if (account) await agent.users.erase(account.userId);
    return c.body(null, account ? 204 : 401);
  });
  return { agent, app };
}
