import { AsyncLocalStorage } from "node:async_hooks";
import type { Completion, PluginModelCall, RunScope } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import type { Engine } from "../engine.js";
import { assertShape, checked } from "../errors/shape.js";
import { settingsShape } from "../hooks/fields.js";
import { Pipeline } from "../hooks/pipeline.js";
import { randomId } from "../log/ids.js";
import { EMPTY, frozenCopy } from "../log/plain.js";
import { repair } from "../log/repair.js";
import { sealMessages } from "../log/seal.js";
import type { CallFields, ModelCaller } from "../model/call.js";
import { dryRun, sideCall } from "../model/side-call.js";
import { Catalog } from "../plugins/catalog.js";
import { compileTool } from "../plugins/tool.js";
import type { Run } from "../run/run.js";
import { withAnySignal } from "../waiting/cancellation.js";

const callStack = new AsyncLocalStorage<readonly { engine: Engine; plugin: string }[]>();

const text = z.nullish(z.string());
const callShape = z.object({
  callSite: text,
  systemPrompt: text,
  modelProfile: text,
  settings: z.optional(settingsShape),
  isDryRun: z.optional(z.boolean()),
});

/** A plugin's own model call. It skips the hooks of every plugin on its call stack, so it cannot recurse. */
export async function callAsPlugin(
  engine: Engine,
  plugin: string,
  input: PluginModelCall,
  run: Run | undefined,
  lifetime: AbortSignal,
): Promise<Completion> {
  const call = checked("invalid_input", `Plugin "${plugin}" made a bad model call`, (): CallFields => {
    assertShape(callShape, input);
    const { callSite = null, systemPrompt = null, modelProfile = null, settings = EMPTY } = input;
    const catalog = new Catalog((input.tools ?? []).map((tool) => compileTool(tool, plugin)));
    const { messages } = repair(sealMessages(input.messages));
    return { ...frozenCopy({ callSite, systemPrompt, modelProfile, settings }), catalog, messages };
  });

  const stack = [...(callStack.getStore() ?? []), { engine, plugin }];
  const skipped = stack.flatMap((frame) => (frame.engine === engine ? frame.plugin : []));
  const scope = input.scope ?? detachedScope(`plugin:${plugin}`, engine);
  const signals = [lifetime, input.signal, run?.exitReason === null ? run.signal : undefined];

  const caller: Omit<ModelCaller, "signal"> = {
    engine,
    scope,
    ids: { conversationId: scope.conversationId, turnId: scope.turnId, runId: scope.runId },
    pipeline: new Pipeline((run?.plugins ?? engine.plugins.current).instances, engine, skipped),
    record: (made) => run?.state.turn?.id === scope.turnId && run.exitReason === null && run.record(made),
  };
  const perform = input.isDryRun ? dryRun : sideCall;
  const send = (): Promise<Completion> =>
    withAnySignal(signals, (signal) => callStack.run(stack, () => perform({ ...caller, signal }, call)));
  if (!run || run.exitReason) return send();
  if (stack.length === 1) return run.limits.admit(run, send, run.isRunningTools ? "tool" : "hook");
  // A call from the hooks of another call must not wait for that one.
  run.limits.throwIfSpent(run);
  return send();
}

/** For a call that is part of no run. */
export function detachedScope(conversationId: string, { tenantId }: Engine): RunScope {
  const ids = { conversationId, turnId: randomId(), runId: randomId(), parentRunId: null };
  return Object.freeze({ ...ids, tenantId, userId: null, metadata: EMPTY, context: EMPTY });
}
