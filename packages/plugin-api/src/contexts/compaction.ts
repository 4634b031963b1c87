import type { Message } from "../messages.js";
import type { CompactionTrigger } from "../runs.js";
import type { RunHookContext } from "./base.js";

/** `pre-compact`: before old messages are summarised. */
export interface PreCompactContext extends RunHookContext {
  readonly trigger: CompactionTrigger;
  /** What is about to be summarised, without the blocks that hooks added. */
  readonly messages: ReadonlyArray<Message>;
  /** Added to the instructions of the summary call. */
  instructions: string | null;
  /** Setting it replaces the model's summary, and no summary call is made. */
  summary: string | null;
}

/** `post-compact`: compaction removed what plugins injected, and this is where they put it back. */
export interface PostCompactContext extends RunHookContext {
  /** What set it off. After `turn_start` and `manual`, the next prompt has not been submitted yet. */
  readonly trigger: CompactionTrigger;
  /** The turn's id. */
  readonly requestId: string;
  /** True when nobody is there to answer. */
  readonly isNonInteractive: boolean;
  /** The turn's profile. */
  readonly modelProfileKey: string;
  /** `minimal` asks for as little as will do, late in overflow recovery. Absent means `full`. */
  readonly injectionMode?: "full" | "minimal";
  /** The model history that the run resumes from. */
  history: Message[];
}
