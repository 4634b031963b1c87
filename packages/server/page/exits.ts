import type { AgentLoopExitReason } from "@vellumai/plugin-api";

/** Each exit reason in plain words. */
export const EXIT_WORDS: Record<AgentLoopExitReason, string> = {
  no_tool_calls: "Finished",
  yield_to_user: "A tool ended the turn",
  checkpoint_handoff: "A queued message took over",
  max_tokens_reached: "Cut off at the output limit",
  step_limit_reached: "Reached its limit of steps",
  cost_limit_reached: "Reached its limit of cost",
  context_too_large: "Too large for the model",
  budget_yield_unrecovered: "Too large, even after compaction",
  error: "Failed",
  awaiting_approval: "Waiting for approval",
  suspended: "Waiting for a tool's result",
  refused: "A plugin refused",
  aborted_by_hook: "A plugin stopped it",
  aborted_pre_call: "Stopped before the model was called",
  aborted_after_checkpoint: "Stopped before it began",
  aborted_via_error: "Stopped while the model replied",
  aborted_post_response: "Stopped before its tools ran",
  aborted_during_tools: "Stopped while tools ran",
};
