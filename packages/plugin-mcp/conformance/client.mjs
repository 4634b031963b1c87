// The client under test: a runtime whose model calls each tool once, and whose user follows links and accepts forms.
import { requestJwtAuthorizationGrant } from "@modelcontextprotocol/client";
import { createRuntime } from "../../runtime/dist/index.js";
import mcp from "../dist/index.js";

const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");

async function assertion(request) {
  const idp = {
    tokenEndpoint: given.idp_token_endpoint,
    idToken: given.idp_id_token,
    clientId: given.idp_client_id,
  };
  return (await requestJwtAuthorizationGrant({ ...request, ...idp })).jwtAuthGrant;
}

const oauth = {
  clientMetadataUrl: "https://conformance-test.local/client-metadata.json",
  clientId: given.client_id,
  clientSecret: given.client_secret,
  privateKey: given.private_key_pem,
  algorithm: given.signing_algorithm,
  grant: given.name?.includes("client-credentials") ? "client_credentials" : undefined,
  assertion: given.idp_id_token && assertion,
};

const called = new Set();
async function sendMessage(_messages, { tools }) {
  const tool = tools.find(({ name }) => !called.has(name));
  if (!tool) return { content: [{ type: "text", text: "Done" }], stopReason: "end_turn" };
  called.add(tool.name);
  const input = Object.fromEntries((tool.input_schema.required ?? []).map((name) => [name, 1]));
  return {
    content: [{ type: "tool_use", id: `call_${called.size}`, name: tool.name, input }],
    stopReason: "tool_use",
  };
}

async function answer({ type, url }) {
  if (type === "mcp_question") return { action: "accept" };
  const { headers } = await fetch(url, { redirect: "manual" });
  return Object.fromEntries(new URL(headers.get("location")).searchParams);
}

const mcpServers = { test: { url: process.argv.at(-1), oauth } };
const runtime = await createRuntime({
  profiles: { main: { provider: { name: "script", model: "script", sendMessage } } },
  plugins: [mcp({ mcpServers, redirectUrl: "http://localhost:3000/callback" })],
});
runtime.autoResume();
runtime.subscribe((event) => event.type === "tool_result" && console.log(event.result.content));
let result = await runtime.send({ userId: "ada", prompt: "Use every tool." }).result;
while (result.exitReason === "suspended") {
  const [{ id, data }] = result.suspensions;
  result = await runtime.suspensions.resolve(id, { result: await answer(data) }).result;
}
await runtime.close();
if (result.error) throw new Error(result.error.message);
