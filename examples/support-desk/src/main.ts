import { serve } from "@hono/node-server";
import { openDesk } from "./desk.js";
import { Shop } from "./shop.js";

const { MODEL: model, PORT = "8080", STORE: store = "support-desk.db" } = process.env;
if (!model) throw new Error("Set MODEL, such as anthropic/claude-sonnet-4-6, and that vendor's key.");

const { agent, app, drain } = await openDesk(new Shop("refunds.json"), 20, { model, store });
const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: Number(PORT) }, ({ port }) =>
  console.log(`Listening on http://127.0.0.1:${port}`),
);
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => {
    drain();
    server.close();
    return agent.close({ graceMs: 10_000 });
  });
}
