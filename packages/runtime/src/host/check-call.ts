import * as z from "zod/mini";
import type { CallCheck, CallVerdict } from "../api/runtime.js";
import type { Engine } from "../engine.js";
import { checkInput, idShape, objectShape } from "../errors/shape.js";
import { randomId } from "../log/ids.js";
import { EMPTY, frozenCopy, NONE, same } from "../log/plain.js";
import type { PluginSet } from "../plugins/plugin-set.js";
import { askGate, type Opinion } from "../run/tools/gates.js";
import { CallParser, InvalidCall } from "../run/tools/parse-call.js";
import { verdictOf } from "../run/tools/verdict.js";
import { detachedScope } from "./plugin-call.js";

const shape = z.strictObject({
  call: z.object({ name: z.string(), input: objectShape }),
  conversationId: idShape,
  userId: z.optional(z.nullable(idShape)),
  trustClass: z.optional(z.string()),
});

/** Asks the gates about a call that no model made. Nothing runs, and nothing is logged. */
export async function checkCall(engine: Engine, check: CallCheck): Promise<CallVerdict> {
  const { conversationId, trustClass = "unknown" } = checkInput("The call to check is invalid", shape, check);
  const known = await engine.store.conversations.get(conversationId);
  const { userId = null, metadata } = known ?? { userId: check.userId, metadata: EMPTY };
  const scope = frozenCopy({ ...detachedScope(conversationId, engine), userId, metadata });
  const ids = { conversationId, turnId: scope.turnId, runId: scope.runId };

  await engine.plugins.prepare();
  const judge = async (plugins: PluginSet): Promise<CallVerdict> => {
    plugins.assertComplete();
    const { pipeline, catalog } = plugins;
    const parser = new CallParser(catalog, { ms: engine.limits.toolTimeoutMs });
    const { call } = await parser.parse(frozenCopy({ ...check.call, id: randomId() }));
    const options = { trustClass, callSite: null, isNonInteractive: false };
    const facts = { options, messages: NONE, offered: catalog, originalCall: call };
    const opinions: Opinion[] = [];
    for (const gate of pipeline.chains["pre-tool-use"]) {
      const opinion = await askGate({ engine, pipeline, scope, ids }, gate, call, facts);
      const isReplaced = opinion.result !== null || !same(opinion.call, call);
      const reason = `Plugin "${gate.plugin}" would replace this call.`;
      opinions.push(isReplaced ? { ...opinion, decision: { type: "forbid", reason } } : opinion);
    }
    const verdict = verdictOf(opinions, false, userId);
    if (verdict.type !== "ask") return verdict;
    return { type: "ask", reason: verdict.request.reason, approver: verdict.request.approver };
  };
  return engine.plugins.use(judge).catch((thrown) => {
    if (thrown instanceof InvalidCall) return { type: "refuse", reason: thrown.message };
    throw thrown;
  });
}
