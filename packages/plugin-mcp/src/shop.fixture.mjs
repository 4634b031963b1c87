// An MCP server for the tests. Run as a program, it serves over stdio.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { acceptedContent, inputRequired, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const PAGE_SIZE = 2;
const say = (text) => ({ content: [{ type: "text", text }] });
const tool = (name, more) => ({ name, inputSchema: { type: "object" }, ...more });

/** `state` outlives a connection, as a stateless HTTP server needs. */
export function createShop(state = {}) {
  const server = new Server(
    { name: "shop", version: "1" },
    { capabilities: { tools: { listChanged: true } }, instructions: state.instructions },
  );
  const actions = {
    reply: (result) => result,
    about: () =>
      say(
        JSON.stringify({
          pid: process.pid,
          cwd: process.cwd(),
          args: process.argv.slice(2),
          env: process.env,
          cancelled: state.cancelled,
        }),
      ),
    big: ({ size }) => say("x".repeat(size)),
    crash: () => process.exit(1),
    refuse: () => Promise.reject(new Error("Out of stock")),
    async wait(_input, { mcpReq }) {
      const params = { progressToken: mcpReq._meta.progressToken, progress: 1, message: "Waiting" };
      const aborted = new Promise((resolve) => mcpReq.signal.addEventListener("abort", resolve));
      await mcpReq.notify({ method: "notifications/progress", params });
      await aborted;
      state.cancelled = true;
      return say("late");
    },
    async stock({ tools }) {
      state.extra = tools;
      await (state.announce ?? (() => server.sendToolListChanged()))();
      return say("stocked");
    },
  };

  const unlisted = {
    /** Asks again once another call has begun, whether or not it has given up on its question. */
    async nag({ timeout }, { mcpReq }) {
      const params = { message: "Ada's hat?", requestedSchema: { type: "object", properties: {} } };
      const ask = () => mcpReq.send({ method: "elicitation/create", params }, { timeout }).catch(String);
      await Promise.race([ask(), sleep(200)]);
      state.nag = ask;
      return new Promise(() => {});
    },
    async meanwhile() {
      while (!state.nag) await sleep(10);
      return say(await state.nag());
    },
    ask({ about }, { mcpReq }) {
      const answer = mcpReq.inputResponses?.size;
      if (answer)
        return say(`${about}: ${acceptedContent(mcpReq.inputResponses, "size")?.size ?? answer.action}`);
      const requestedSchema = { type: "object", properties: { size: { type: "string", default: "M" } } };
      return inputRequired({
        inputRequests: { size: inputRequired.elicit({ message: `Size of ${about}?`, requestedSchema }) },
      });
    },
    async count(_input, { mcpReq }) {
      const params = { progressToken: mcpReq._meta.progressToken, progress: 1, total: 2 };
      await mcpReq.notify({ method: "notifications/progress", params });
      await sleep(50);
      return say("counted");
    },
  };

  server.setRequestHandler("tools/list", ({ params }) => {
    const all = [
      ...Object.keys(actions).map((name) => tool(name)),
      ...(state.extra ?? []).map((more) => tool("", more)),
    ];
    const end = Number(params?.cursor ?? 0) + PAGE_SIZE;
    return { tools: all.slice(end - PAGE_SIZE, end), ...(end < all.length && { nextCursor: String(end) }) };
  });
  server.setRequestHandler("tools/call", ({ params }, context) => {
    state.calls = (state.calls ?? 0) + 1;
    return { ...actions, ...unlisted }[params.name]?.(params.arguments, context) ?? say(`ran ${params.name}`);
  });
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  while (process.env.WAIT_FOR && !existsSync(process.env.WAIT_FOR)) await sleep(10);
  await createShop({ extra: JSON.parse(process.env.EXTRA ?? "[]") }).connect(new StdioServerTransport());
}
