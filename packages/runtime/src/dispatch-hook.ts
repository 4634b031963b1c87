import type { BaseHookContext, HookContexts, HookName, RunScope, RuntimeEvent } from "@vellumai/plugin-api";
import type { RuntimeOptions } from "./api/options.js";
import { assemble } from "./create-runtime.js";
import { AgentError, within } from "./errors/errors.js";
import { checked } from "./errors/shape.js";
import type { HookValues } from "./hooks/definitions.js";
import { dispatch } from "./hooks/dispatch.js";
import { frozenCopy } from "./log/plain.js";
import { sealMessages } from "./log/seal.js";

export type HookFields<Name extends HookName> = Omit<HookContexts[Name], keyof BaseHookContext>;

export interface DispatchHookOptions<Name extends HookName> extends RuntimeOptions {
  name: Name;
  /** The whole context, less what the dispatcher stamps on it. */
  fields: HookFields<Name>;
}

export interface DispatchHookResult<Name extends HookName> {
  /** As the chain committed them. */
  readonly fields: HookFields<Name>;
  readonly events: readonly RuntimeEvent[];
}

const MESSAGE_LISTS = new Set(["messages", "messagesView", "originalMessages", "latestMessages", "history"]);

/** For test harnesses: starts the plugins, runs one chain through the real dispatcher, and shuts down. */
export async function dispatchHook<Name extends HookName>(
  options: DispatchHookOptions<Name>,
): Promise<DispatchHookResult<Name>> {
  const { name, fields, ...runtimeOptions } = options;
  const values = checked("invalid_input", "The context is invalid", () => freeze(fields));
  const scope = (values.scope ?? null) as RunScope | null;
  const { conversationId, turnId, runId } = scope ?? (values as Partial<RunScope>);
  const ids = frozenCopy({ conversationId, turnId, runId });

  const { runtime, engine } = await assemble(runtimeOptions);
  const events: RuntimeEvent[] = [];
  runtime.subscribe((event) => events.push(event));
  let committed = values as HookValues<Name>;
  // A refusal or an abort leaves the chain by a throw, after its commit.
  const derive = (next: HookValues<Name>): object => {
    committed = next;
    return {};
  };
  try {
    await dispatch({ pipeline: engine.plugins.current.pipeline, scope, ids }, name, committed, { derive });
  } catch (thrown) {
    if (!AgentError.is(thrown)) throw thrown;
  } finally {
    await runtime.close();
  }
  return { fields: committed as unknown as HookFields<Name>, events };
}

function freeze(fields: object): Record<string, unknown> {
  const entries = Object.entries(fields).map(([key, value]) => {
    if (value === undefined || value instanceof Error) return [key, value];
    return [key, within(key, () => (MESSAGE_LISTS.has(key) ? sealMessages(value) : frozenCopy(value)))];
  });
  return Object.fromEntries(entries);
}
