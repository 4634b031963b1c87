// The desk in a process of its own, which a test can kill. Its model and carrier wait until they are told to go on.
import { once } from "node:events";
import { serve } from "@hono/node-server";
import { ProviderError } from "@vellumai/agent";
import { toolCall } from "@vellumai/testing";
import { clerk, priced } from "./clerk.fixture.js";
import { openDesk } from "./src/desk.js";
import { Shop } from "./src/shop.js";

const [store, port, usdPerMonth] = process.argv.slice(2);

async function pause(what) {
  process.send(what);
  await once(process, "message");
}

const failures = [new ProviderError("Bad key.", { kind: "auth" })];

async function script(request, options) {
  const said = request.messages.at(-1).content.at(-1).text ?? "";
  if (!said.startsWith("Where")) return (said.startsWith("Fail") && failures.pop()) || clerk(request);
  const { onEvent } = options;
  onEvent({ type: "text_delta", text: "Let me " });
  await pause("model");
  onEvent({ type: "text_delta", text: "look. " });
  // Otherwise the scripted provider would stream it all again.
  options.onEvent = () => {};
  const content = [{ type: "text", text: "Let me look. " }, toolCall("track_parcel", { orderId: "N-1" })];
  return { content, usage: { inputTokens: 100, outputTokens: 10 } };
}

const shop = Object.assign(new Shop(`${store}.refunds`), {
  askCarrier: () => pause("carrier").then(() => "It arrives tomorrow."),
});
const { app } = await openDesk(shop, Number(usdPerMonth), {
  profiles: priced(script).profiles,
  store,
  limits: { leaseMs: 3000 },
});
serve({ fetch: app.fetch, hostname: "127.0.0.1", port: Number(port) }, (address) =>
  process.send(address.port),
);
process.once("disconnect", () => process.exit());
