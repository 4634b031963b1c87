import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type ElicitRequestParams, type ElicitResult, isSpecType } from "@modelcontextprotocol/client";
import type { Resumption, ToolContext, ToolExecutionResult, ToolOutput } from "@vellumai/plugin-api";
import type { Call } from "./open-calls.js";
import { failure } from "./result.js";
import { Vault } from "./vault.js";

const ANSWER_WITHIN_MS = 15 * 60_000;
const FOR_THE_USER = { expiresInMs: ANSWER_WITHIN_MS, resolver: "user" };
const POLL_MS = 200;
/** An answer that nobody takes in this time has no process waiting for it. */
const TAKEN_WITHIN_MS = 5_000;
const GONE =
  "The server's question is no longer open, so the call ended without the answer. Part of it may have run.";

/** What a call comes to next. */
type Step =
  { readonly result: ToolExecutionResult } | { readonly question: ElicitRequestParams; readonly id: string };

/**
 * Runs a call whose server may ask the user something. The request stays open in this process while the call is
 * suspended. The answer may come to any process, so it and the next step pass through the store.
 */
export async function callWithQuestions(
  server: string,
  ctx: ToolContext,
  closing: AbortSignal,
  work: (call: Call) => Promise<ToolExecutionResult>,
): Promise<ToolOutput> {
  const mailbox = mailboxOf(ctx);
  const over = new AbortController();
  const { signal } = over;
  const end = (): void => over.abort();
  let report: (step: Step) => unknown;
  let asking: Promise<unknown> = Promise.resolve();

  async function ask(question: ElicitRequestParams): Promise<ElicitResult> {
    signal.throwIfAborted();
    const [id, tell] = [randomUUID(), report];
    report = (step): unknown => mailbox.put(`${id}/next`, step).catch(end);
    await tell({ question, id });
    const expiry = setTimeout(end, ANSWER_WITHIN_MS).unref();
    const answer = await take<ElicitResult>(mailbox, `${id}/answer`, signal).finally(() =>
      clearTimeout(expiry),
    );
    take(mailbox, `${id}/cancel`, signal).then(end, () => {});
    return answer;
  }

  const first = new Promise<Step>((resolve, reject) => {
    report = resolve;
    for (const source of [ctx.signal, closing]) source.addEventListener("abort", end, { signal });
    if (ctx.signal.aborted) end();
    work({
      signal,
      user: JSON.stringify([ctx.scope.tenantId, ctx.scope.userId ?? [ctx.conversationId]]),
      onOutput: (text) => report === resolve && ctx.onOutput(text),
      ask(question) {
        if (!ctx.isInteractive) return Promise.resolve({ action: "cancel" });
        const answered = asking.then(() => ask(question));
        asking = answered.catch(() => {});
        return answered;
      },
    })
      .then(
        (result) => report({ result }),
        (error) => (report === resolve ? reject(error) : signal.aborted || report({ result: failure(GONE) })),
      )
      .finally(end);
  });
  return outputOf(await first.finally(() => ctx.signal.removeEventListener("abort", end)), server, ctx);
}

export async function answerQuestion({ data, result }: Resumption, ctx: ToolContext): Promise<ToolOutput> {
  const answer: unknown = result;
  if (!isSpecType.ElicitResult(answer)) return ctx.suspend({ data, ...FOR_THE_USER });
  const [{ id, server }, mailbox] = [Object(data), mailboxOf(ctx)];
  await mailbox.put(`${id}/answer`, { ...(answer.action === "accept" && { content: {} }), ...answer });
  const untaken = new AbortController();
  const withdraw = async (): Promise<void> => {
    const { version } = await mailbox.get(`${id}/answer`);
    if (version && (await mailbox.put(`${id}/answer`, undefined, version))) untaken.abort();
  };
  const timer = setTimeout(() => withdraw().catch(() => {}), TAKEN_WITHIN_MS);
  try {
    return outputOf(
      await take(mailbox, `${id}/next`, AbortSignal.any([ctx.signal, untaken.signal])),
      server,
      ctx,
    );
  } catch {
    if (ctx.signal.aborted) await mailbox.put(`${id}/cancel`, {});
    return failure(GONE);
  } finally {
    clearTimeout(timer);
    await mailbox.put(`${id}/answer`, undefined);
  }
}

function outputOf(step: Step, server: string, ctx: ToolContext): ToolOutput {
  if ("result" in step) return step.result;
  const { message, url, requestedSchema } = Object(step.question);
  const data = { type: "mcp_question", server, id: step.id, message };
  return ctx.suspend({ data: { ...data, ...(url ? { url } : { requestedSchema }) }, ...FOR_THE_USER });
}

function mailboxOf({ host, scope: { tenantId, conversationId } }: ToolContext): Vault {
  return new Vault(host.tenant(tenantId).store, "questions", { conversationId });
}

async function take<Value>(mailbox: Vault, key: string, signal: AbortSignal): Promise<Value> {
  for (let delay = 10; ; delay = Math.min(POLL_MS, delay * 2)) {
    const { value, version } = await mailbox.get<Value>(key);
    if (value && (await mailbox.put(key, undefined, version))) return value;
    await sleep(delay, undefined, { signal });
  }
}
