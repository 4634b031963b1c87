import * as z from "zod/mini";
import type { CallCheck, CallVerdict } from "../api/runtime.js";
import type { Engine } from "../engine.js";
import { assertShape, checked, idShape, objectShape } from "../errors/shape.js";
import { dispatch } from "../hooks/dispatch.js";
import { randomId } from "../log/ids.js";
import { EMPTY, frozenCopy, NONE, same } from "../log/plain.js";
import type { Opinion } from "../run/tools/gates.js";
import { CallParser, InvalidCall } from "../run/tools/parse-call.js";
import { verdictOf } from "../run/tools/verdict.js";

const shape = z.strictObject({
  call: z.object({ name: z.string(), input: objectShape }),
  conversationId: idShape,
  userId: z.optional(z.nullable(idShape)),
  trustClass: z.optional(z.string()),
});

/** Asks the gates about a call that no model made. Nothing runs, and nothing is logged. */
export async function checkCall(engine: Engine, check: CallCheck): Promise<CallVerdict> {
  checked("invalid_input", "The call to check is invalid", () => assertShape(shape, check as unknown));
  const { conversationId, trustClass = "unknown" } = check;
  const known = await engine.store.conversations.get(conversationId);
  const { userId = null, metadata } = known ?? { userId: check.userId, metadata: EMPTY };
  const ids = { conversationId, turnId: randomId(), runId: randomId() };
  const scope = frozenCopy({
    ...ids,
    parentRunId: null,
    tenantId: engine.tenantId,
    userId,
    metadata,
    context: EMPTY,
  });

  await engine.plugins.prepare();
  const plugins = engine.plugins.hold();
  try {
    plugins.assertComplete();
    const { pipeline, catalog } = plugins;
    const parser = new CallParser(catalog, { ms: engine.limits.toolTimeoutMs });
    const { call } = await parser.parse(frozenCopy({ ...check.call, id: randomId() }));
    const tool = catalog.get(call.name)?.info ?? null;
    const question = {
      ...{ conversationId, scope, trustClass, callSite: null, isNonInteractive: false, messages: NONE },
      ...{ tool, riskLevel: tool?.riskLevel ?? "high", workingDir: engine.workingDir(scope) },
      ...{ call, originalCall: call, approval: null, decision: { type: "approve" } as const, result: null },
      gateData: null,
    } as const;
    const opinions: Opinion[] = [];
    for (const gate of pipeline.chains["pre-tool-use"]) {
      const { values } = await dispatch({ pipeline, scope, ids }, "pre-tool-use", question, {
        hooks: [gate],
      });
      const isReplaced = values.result !== null || !same(values.call, call);
      const replaced = {
        type: "forbid",
        reason: `Plugin "${gate.plugin}" would replace this call.`,
      } as const;
      opinions.push({ plugin: gate.plugin, decision: isReplaced ? replaced : values.decision });
    }
    const verdict = verdictOf(opinions, false, userId);
    if (verdict.type !== "ask") return verdict;
    return { type: "ask", reason: verdict.request.reason, approver: verdict.request.approver };
  } catch (thrown) {
    if (thrown instanceof InvalidCall) return { type: "refuse", reason: thrown.message };
    throw thrown;
  } finally {
    engine.plugins.release(plugins);
  }
}
