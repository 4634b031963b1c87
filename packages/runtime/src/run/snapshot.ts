import type { HookName, JsonObject, RunSnapshot, ToolSnapshot } from "@vellumai/plugin-api";
import { type CheckpointEntry, firstEntry } from "../log/entries.js";
import { placeMarks } from "../log/lineage.js";
import type { Tool } from "../plugins/tool.js";
import type { NewConversation, Store } from "../store/store.js";
import type { Run } from "./run.js";

type State = Omit<CheckpointEntry, "type" | "history" | "turn">;

export function snapshotOf({ engine, history, plugins, scope, state, system }: Run): RunSnapshot {
  const { catalog, instances } = plugins;
  const { sent, tokenScale, retained } = state;
  const marks = placeMarks(history.messages, history.markOf).filter(([, , mark]) => mark !== "request");
  return {
    history: history.messages,
    state: { marks, sent, tokenScale, retained } satisfies State as unknown as JsonObject,
    systemPrompt: system.text,
    workingDir: engine.workingDir(scope),
    limits: Object.fromEntries(Object.entries(engine.limits).filter(([, limit]) => Number.isFinite(limit))),
    profiles: engine.profiles.routes.map((route) => {
      const { key, provider, maxInputTokens, supportsVision, settings, fallback } = route;
      return { key, model: provider.model, maxInputTokens, supportsVision, settings, fallback };
    }),
    plugins: instances.map(({ plugin: { name, order, hooks = {} } }) => ({
      name,
      order,
      hooks: Object.keys(hooks) as HookName[],
    })),
    tools: catalog.names.map((name) => describeTool(catalog.get(name) as Tool)),
  };
}

/** Creates the conversation as it stood just before the turn at whose beginning the snapshot was taken. */
export async function restoreSnapshot(
  store: Store,
  record: NewConversation,
  snapshot: RunSnapshot,
): Promise<void> {
  const state = snapshot.state as unknown as State;
  const history = snapshot.history.slice(0, -1);
  const checkpoint = firstEntry(record.id, { ...state, type: "checkpoint", history, turn: null });
  await store.conversations.create(record, [checkpoint]);
}

function describeTool({ spec, info, definition }: Tool): ToolSnapshot {
  const { defaultRiskLevel, category, exclusive, idempotent, readOnly, deferred, needsApproval } = definition;
  const flags = { exclusive, idempotent, readOnly, deferred, needsApproval: Boolean(needsApproval) };
  return { ...spec, plugin: info.plugin, defaultRiskLevel, category, ...flags };
}
