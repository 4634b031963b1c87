import type { PluginFaultEvent, StoredEvent } from "@vellumai/plugin-api";
import type { RunTrace } from "../recorder.js";

/** What the inspector page is given for a turn. */
export interface TurnTrace {
  keepsDiffs: boolean;
  /** Whether it can be saved and replayed. */
  hasTape: boolean;
  runs: RunTrace[];
  events: StoredEvent[];
  faults: PluginFaultEvent[];
}
