import type { HookFailedEvent, Plugin } from "@vellumai/plugin-api";
import { memoryStore, type RuntimeOptions } from "@vellumai/runtime";
import { dispatchHook, type HookFields } from "@vellumai/runtime/internal";
import { capturingLogger, type LogLine } from "./captured-logger.js";
import { fieldsFor, type HookOverrides, type RunnableHook, scopeFor } from "./default-contexts.js";
import { detach } from "./detach.js";
import { scriptedProvider } from "./scripted-provider.js";

export type RunHookOptions = Partial<Pick<RuntimeOptions, "store" | "profiles" | "limits">>;

export interface HookReport<Name extends RunnableHook> {
  /** The fields as committed. After a failure, as they were before. */
  readonly context: HookFields<Name>;
  /** Why the hook was rolled back, or null. */
  readonly failure: Pick<HookFailedEvent, "cause" | "message"> | null;
  readonly broadcasts: Readonly<Record<string, unknown>>[];
  readonly logs: LogLine[];
}

/** Starts the plugin, runs one of its hooks through the real dispatcher, and shuts it down. */
export async function runHook<Name extends RunnableHook>(
  plugin: Plugin,
  name: Name,
  overrides: HookOverrides<Name> = {},
  {
    store = memoryStore(),
    profiles = { main: { provider: scriptedProvider(() => "Done.") } },
    limits,
  }: RunHookOptions = {},
): Promise<HookReport<Name>> {
  if (!plugin.hooks?.[name]) throw new Error(`The plugin "${plugin.name}" has no ${name} hook.`);
  if (["init", "shutdown"].includes(name)) {
    throw new Error(`${name} cannot run alone. It runs around every other hook.`);
  }

  // A key can be tied only to a conversation that exists.
  if (!name.startsWith("conversation")) {
    const { conversationId: id, userId, metadata } = scopeFor(overrides);
    await store.open();
    await store.conversations.create(
      { id, incarnation: crypto.randomUUID(), userId, metadata, parentId: null },
      [],
    );
  }

  const logs: LogLine[] = [];
  const { fields, events } = await dispatchHook({
    plugins: [detach(plugin)],
    name,
    fields: fieldsFor(name, overrides),
    logger: capturingLogger(logs),
    store,
    profiles,
    limits,
  });

  const failed = events.find((event) => event.type === "hook_failed");
  return {
    context: fields,
    failure: failed ? { cause: failed.cause, message: failed.message } : null,
    broadcasts: events.flatMap((event) =>
      event.type === "hook_event" && event.hookName === name ? [event.detail] : [],
    ),
    logs,
  };
}
