import type { NewEntry } from "../history/entries.js";
import type { Journal } from "../history/journal.js";
import type { ModelHistory } from "../history/model-history.js";
import type { ConversationState } from "../history/state.js";
import type { ModelCaller } from "../model/caller.js";
import type { Catalog } from "../plugins/catalog.js";
import type { TurnOptions } from "../store/store.js";

/** What compaction needs of a run: its history, what else its requests hold, and a way to call a model. */
export interface Compactable extends ModelCaller {
  readonly journal: Journal;
  readonly state: ConversationState;
  readonly history: ModelHistory;
  readonly options: TurnOptions;
  readonly systemPrompt: string | null;
  readonly catalog: Catalog;
  log(entry: NewEntry): unknown;
}
