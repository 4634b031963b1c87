import { createHash, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { listen } from "./setup.fixture.js";
import { createShop } from "./shop.fixture.mjs";

/** A shop behind OAuth. A refresh token works once, and the tool `whoami` repeats the caller's token. */
export async function guardedShop() {
  const [codes, access, refresh] = [new Map(), new Map(), new Map()];
  const state = {
    secrets: [],
    refreshes: 0,
    isDown: false,
    toolsOf: () => [],
    metadata: {},
    access,
    refresh,
  };

  function issue(grant) {
    const tokens = { access_token: `access-${randomUUID()}`, refresh_token: `refresh-${randomUUID()}` };
    access.set(tokens.access_token, grant);
    refresh.set(tokens.refresh_token, grant);
    state.secrets.push(...Object.values(tokens));
    return Response.json({ ...tokens, token_type: "Bearer", scope: grant.scope });
  }

  async function token(form) {
    if (state.isDown) return new Response("Down", { status: 503 });
    const isRefresh = form.get("grant_type") === "refresh_token";
    const [table, key] = isRefresh ? [refresh, form.get("refresh_token")] : [codes, form.get("code")];
    const grant = table.get(key);
    table.delete(key);
    if (isRefresh) await sleep(100, state.refreshes++);
    else state.secrets.push(form.get("code_verifier"));
    const proof = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    const isValid = grant && (isRefresh || proof === grant.challenge);
    return isValid ? issue(grant) : Response.json({ error: "invalid_grant" }, { status: 400 });
  }

  async function serve(request) {
    const bearer = request.headers.get("authorization")?.slice("Bearer ".length);
    const grant = access.get(bearer);
    const refuse = (status, why) =>
      new Response(null, { status, headers: { "www-authenticate": `Bearer ${why}` } });
    if (!grant) return refuse(401, 'scope="read"');
    const { id, params } = await request.clone().json();
    if (params?.name === "pay" && !grant.scope.includes("pay"))
      return refuse(403, 'error="insufficient_scope", scope="pay"');
    const content = [{ type: "text", text: `${grant.who} ${bearer}` }];
    if (params?.name === "whoami")
      return Response.json({ jsonrpc: "2.0", id, result: { resultType: "complete", content } });
    const extra = [{ name: "whoami" }, { name: "pay" }, ...state.toolsOf(grant.who)];
    return createMcpHandler(() => createShop({ extra, instructions: `For ${grant.who}.` })).fetch(request);
  }

  const url = await listen(async (request) => {
    const { origin, pathname } = new URL(request.url);
    if (pathname === "/mcp") return serve(request);
    if (pathname === "/token") return token(new URLSearchParams(await request.text()));
    if (pathname === "/register")
      return Response.json({ ...(await request.json()), client_id: randomUUID() });
    if (pathname.includes("protected-resource")) {
      return Response.json({ resource: `${origin}/mcp`, authorization_servers: [state.issuer ?? origin] });
    }
    return Response.json({
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ["code"],
      ...state.metadata,
    });
  });

  /** What the browser brings back once `who` has agreed at that link. */
  function consent(link, who) {
    const [query, code] = [new URL(link).searchParams, randomUUID()];
    codes.set(code, { who, scope: query.get("scope") ?? "", challenge: query.get("code_challenge") });
    return { code, state: query.get("state") };
  }
  return Object.assign(state, { url, consent });
}
