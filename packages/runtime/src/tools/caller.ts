import type { PostEventStage, RunIds, RunScope, RuntimeEvent } from "@vellumai/plugin-api";
import type { Engine } from "../engine.js";
import type { NewEntry } from "../history/entries.js";
import type { ConversationState } from "../history/state.js";
import type { SpawnEntry } from "../history/turn.js";
import type { HookSite } from "../hooks/pipeline.js";
import type { Catalog } from "../plugins/catalog.js";
import type { PluginSet } from "../plugins/plugin-set.js";
import type { Answer, TurnOptions } from "../store/store.js";
import type { Ending } from "./results.js";

/** A subagent to run, and where its progress goes. */
export interface Delegation extends SpawnEntry {
  readonly show: (text: string) => void;
}

/** On whose behalf tools are called. */
export interface ToolCaller extends HookSite {
  readonly engine: Pick<Engine, "limits" | "profiles" | "workingDir" | "standIn">;
  readonly plugins: Pick<PluginSet, "catalog" | "hostOf">;
  readonly journal: { readonly lease: { readonly incarnation: string }; flush(): Promise<void> };
  readonly state: ConversationState;
  readonly options: TurnOptions;
  readonly scope: RunScope;
  readonly ids: RunIds;
  readonly signal: AbortSignal;
  /** The outermost run, which is the one that waits for a subagent's approvals. */
  readonly root: { readonly scope: RunScope };
  readonly depth: number;
  /** The tools that it is allowed now. */
  readonly catalog: Catalog;
  /** The tools of its last request; null if it has made none, having resumed another's round. */
  readonly offered: Catalog | null;
  abort(): void;
  log(entry: NewEntry): void;
  emit(event: RuntimeEvent): void;
  answerTo(approvalId: string): Answer | null;
  /** Runs the subagent that a call has spawned, or picks it up where it was left. */
  delegate(call: Delegation): Promise<Ending>;
  postEvent(stage: PostEventStage): Promise<void>;
}
