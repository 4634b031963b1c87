import type { Resumption, ToolContext, ToolOutput } from "@vellumai/plugin-api";
import type { Connection } from "./connection.js";
import { LINK_LIFETIME_MS, SignInNeeded } from "./credentials.js";
import { answerQuestion, callWithQuestions } from "./questions.js";
import { failure } from "./result.js";
import type { Server } from "./server.js";

/** Runs a call on its caller's connection, and suspends it for whatever it needs from a person. */
export async function callTool(
  server: Server,
  tool: string,
  input: Readonly<Record<string, unknown>>,
  ctx: ToolContext,
  hasSignedIn = false,
): Promise<ToolOutput> {
  const connection = await server.connectionFor(ctx);
  try {
    return await callWithQuestions(server.name, ctx, server.closing, (call) =>
      connection.call(tool, input, call),
    );
  } catch (error) {
    if (!(error instanceof SignInNeeded)) throw error;
    if (server.requireSignIn(connection)) return callTool(server, tool, input, ctx, hasSignedIn);
    if (hasSignedIn)
      return failure(`The MCP server "${server.name}" still refuses after sign-in. The call did not run.`);
    return askToSignIn(server, connection, error, ctx);
  }
}

export async function resumeTool(
  server: Server,
  tool: string,
  resumption: Resumption,
  ctx: ToolContext,
): Promise<ToolOutput> {
  if (Object(resumption.data).type !== "mcp_sign_in") return answerQuestion(resumption, ctx);
  server.requireSignIn();
  const query = Object(resumption.result);
  try {
    // With no callback's query, the user has signed in some other way.
    if (query.state) await (await server.connectionFor(ctx)).credentials?.finish(query);
  } catch (error) {
    return failure(
      `Sign-in to "${server.name}" failed, so the call did not run: ${(error as Error).message}`,
    );
  }
  return callTool(server, tool, resumption.input, ctx, true);
}

async function askToSignIn(
  { name, owner, redirectUrl, tenantId, signInAdvice }: Server,
  connection: Connection,
  refusal: SignInNeeded,
  ctx: ToolContext,
): Promise<ToolOutput> {
  // What all tenants share is not for one of them to set.
  const isForeign = owner === "shared" && ctx.scope.tenantId !== tenantId;
  if (!redirectUrl || !ctx.isInteractive || isForeign || !connection.credentials) {
    const advice = redirectUrl ? "It cannot be done from here." : signInAdvice;
    return failure(`The MCP server "${name}" needs sign-in, so the call did not run. ${advice}`);
  }
  const link = await connection.credentials.begin(redirectUrl, refusal);
  await connection.keepTools();
  return ctx.suspend({
    data: { type: "mcp_sign_in", server: name, ...link },
    expiresInMs: LINK_LIFETIME_MS,
    resolver: owner === "user" ? "user" : "operator",
  });
}
