import { AsyncResource } from "node:async_hooks";
import type { HookName, RunScope, RuntimeEvent } from "@vellumai/plugin-api";
import { currentDeadline } from "@vellumai/runtime/stand-in";
import type { Invocation } from "./connection.js";
import type { Address, Owner } from "./protocol.js";

/** Call it as the runtime enters the function, before any `await`. */
export function invocationOf(address: Address, args: readonly unknown[]): Invocation {
  // A listener has no deadline, and must not take that of the hook whose broadcast it hears.
  const deadline = address.name ? currentDeadline() : undefined;
  return { address, args, entrant: entrantOf(address, args), deadline, scope: new AsyncResource("plugin") };
}

/** A name reads `load.hook.stop`, `load.tool.search.execute` or `added.tool.search.execute`. */
function entrantOf({ name }: Address, args: readonly unknown[]): Owner["entrant"] {
  if (!name) return { event: (args[0] as RuntimeEvent | undefined)?.type };
  const [, kind, own] = name.split(".");
  const context = args[kind === "hook" ? 0 : 1] as { scope?: RunScope } | undefined;
  const { conversationId, turnId, runId } = context?.scope ?? {};
  const ids = conversationId !== undefined && { conversationId, turnId, runId };
  return { ...(kind === "hook" ? { hook: own as HookName } : { tool: own }), ...ids };
}
