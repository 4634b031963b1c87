import type { Approval } from "@vellumai/plugin-api";
import type { Runtime } from "@vellumai/runtime";
import type { CallPreview } from "@vellumai/server";
import type { Invocation } from "../invocation.js";
import { directoryIn, join, startAgent } from "../local-agent.js";
import { UsageError } from "../status.js";
import { note, print, reportError, warn } from "../terminal/output.js";
import { localUser, openStore } from "../workspace/workspace.js";

type Serving = Invocation<{
  port: number;
  host: string;
  token?: string;
  as?: string;
  allowHost?: string[];
  allowOrigin?: string[];
  grace: number;
}>;

export function serve(invocation: Serving): Promise<void> {
  return listen(invocation, false);
}

export function inspect(invocation: Serving): Promise<void> {
  return listen(invocation, true);
}

export async function worker(invocation: Invocation<{ concurrency: number; grace: number }>): Promise<void> {
  const { flags, lifetime, workspace } = invocation;
  if (!workspace.database) {
    throw new UsageError("A worker needs --database, the Postgres URL of its servers.");
  }
  const cluster = await join(invocation, workspace.database);
  const { runtime } = await startAgent(invocation, cluster.runtimeOptions);
  await cluster.work(runtime, { concurrency: flags.concurrency });
  print(`Working in ${process.cwd()}, on up to ${flags.concurrency} turns at once.`);

  await lifetime.stopped;
  note("(draining)");
  await cluster.stop({ graceMs: flags.grace * 1000 });
}

async function listen(invocation: Serving, hasInspector: boolean): Promise<void> {
  const { flags, lifetime, workspace } = invocation;
  // Diffs stay in the process that ran the hook, so the inspector runs its own turns.
  const cluster = workspace.database && !hasInspector ? await join(invocation, workspace.database) : null;
  const options = cluster?.runtimeOptions ?? { store: await openStore(invocation) };
  const { runtime, inspector } = await startAgent(invocation, { ...options, keepDiffs: hasInspector });
  await cluster?.serve(runtime);
  runtime.exitWhenFrozen();

  const { port, host, token } = flags;
  const server = await (await import("@vellumai/server")).serve({
    runtime,
    port,
    host,
    token,
    userId: localUser(),
    readsAllUsers: hasInspector,
    inspector: hasInspector ? inspector : undefined,
    replay: async (tape) => (await import("../replayer.js")).replayNow(tape, invocation),
    // The inspector lists turns from other folders and machines, which are not its to continue unasked.
    autoResume: !hasInspector,
    previewCall: (approval) => preview(runtime, approval, cluster ? undefined : process.cwd()),
    allowedHosts: flags.allowHost,
    allowedOrigins: flags.allowOrigin,
    // An answer in the inspector would run another user's turn here, with this machine's files and shell.
    canApprove: (_, { approver, userId }) =>
      hasInspector ? userId === localUser() : approver === (flags.as ?? localUser()),
    onError: reportError,
  });
  const lines = [`Listening on ${server.url}`, !token && `Token: ${server.token}`];
  print([...lines, server.inspectorUrl && `Inspector: ${server.inspectorUrl}`].filter(Boolean).join("\n"));
  if (!/^(localhost|127\.|::1$)/.test(host)) warn("This is plain HTTP, so put TLS in front of it.");

  await lifetime.stopped;
  note("(draining)");
  const deadline = Date.now() + flags.grace * 1000;
  const grace = (): { graceMs: number } => ({ graceMs: Math.max(0, deadline - Date.now()) });
  await server.close(grace());
  await cluster?.stop(grace());
  await runtime.close(grace());
}

/** `here` is where a conversation with no directory of its own would run, if that is on this machine. */
async function preview(
  runtime: Runtime,
  approval: Approval,
  here?: string,
): Promise<CallPreview | undefined> {
  if (approval.userId !== localUser()) return undefined;
  const conversation = await runtime.conversations.get(approval.conversationId);
  const directory = directoryIn(conversation?.metadata) ?? here;
  if (!directory) return undefined;
  const { previewChange } = await import("@vellumai/plugin-workspace");
  return { directory, diff: (await previewChange(approval.call, directory)) ?? undefined };
}
