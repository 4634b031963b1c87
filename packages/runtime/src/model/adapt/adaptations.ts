import type { RunIds } from "@vellumai/plugin-api";
import { NONE } from "../../log/plain.js";
import type { Transmission } from "../caller.js";
import { mergeSettings } from "../profiles.js";
import type { AdaptationName } from "../provider.js";
import {
  withAlternatingRoles,
  withJoinedText,
  withoutImages,
  withoutReasoning,
  withPlainCallIds,
  withReasoning,
  withSystemPromptAsMessage,
} from "./messages.js";
import { eachTool, type Restate, withoutSetting, withRequest } from "./outgoing.js";
import { withoutGrammarLimits, withoutRootUnion } from "./schemas.js";

/** One way to restate every request to a profile. */
export interface Adaptation {
  readonly restate: Restate;
  /** Matches the refusals that it may cure. */
  readonly hint: RegExp;
  /** True if it is worth trying on a refusal that gives no hint. */
  readonly isGuess?: true;
  /** Narrows a lesson to requests that agree in this, so that one caller's bad value costs others nothing. */
  readonly scope?: (transmission: Transmission, ids: RunIds) => unknown;
}

const THINKING =
  /^(?!.*thinking`? block).*(reasoning(?!_content|_details)|thinking|effort|budget|\bthink\b)/is;
const SUMMARY_REASONING_TOKENS = 8_192;

const withoutThinkingOn: Restate = (transmission) =>
  transmission.request.settings.thinking ? withoutSetting(transmission, "thinking") : transmission;

/** A model that must reason would spend a summary's small allowance on that, so the allowance grows. */
const withoutThinkingOff: Restate = (transmission) => {
  const { thinking, ...settings } = transmission.request.settings;
  if (thinking !== false) return transmission;
  if (transmission.callSite === "compactionAgent" && settings.maxOutputTokens) {
    settings.maxOutputTokens += Math.min(
      SUMMARY_REASONING_TOKENS,
      Math.floor(transmission.route.maxInputTokens / 8),
    );
  }
  return withRequest(transmission, { settings: Object.freeze(settings) });
};

/** For what only the HTTP provider can change. */
function askProvider(http: Record<string, unknown>): Restate {
  return (transmission) =>
    withRequest(transmission, {
      settings: mergeSettings(transmission.request.settings, { providerOptions: { http } }),
    });
}

/** In the order in which they are tried and applied. */
export const ADAPTATIONS: Readonly<Record<AdaptationName, Adaptation>> = {
  responses_api: { hint: /\/responses\b|responses api/i, restate: askProvider({ protocol: "responses" }) },
  stream_options: { hint: /stream_options|include_usage/, restate: askProvider({ streamOptions: false }) },
  tools: {
    hint: /(not|n't) support (tools|tool use|function call)|support tool use|(tool use|function calling) is not (supported|enabled)/i,
    restate: (transmission) =>
      transmission.request.tools.length > 0
        ? withRequest(withoutSetting(transmission, "toolChoice"), { tools: NONE })
        : transmission,
  },
  tool_choice: {
    hint: /tool.?choice|forc(es|ed) tool/i,
    scope: ({ request: { settings } }) => [typeof settings.toolChoice, settings.thinking],
    // Without `none`, tools would run that the caller ruled out.
    restate: (transmission) =>
      transmission.request.settings.toolChoice === "none"
        ? transmission
        : withoutSetting(transmission, "toolChoice"),
  },
  output_schema: {
    hint: /response_format|output_config|json_schema|text\.format|structured output|grammar/i,
    isGuess: true,
    scope: ({ outputSchema }) => outputSchema,
    restate: (transmission) =>
      transmission.outputSchema ? { ...transmission, outputSchema: undefined } : transmission,
  },
  temperature: {
    hint: /temperature/i,
    isGuess: true,
    scope: ({ request: { settings } }) => [settings.temperature, settings.thinking],
    restate: (transmission) => withoutSetting(transmission, "temperature"),
  },
  missing_reasoning: {
    hint: /reasoning\w*.{0,80}(missing|required|passed back)|missing.{0,40}reasoning/is,
    restate: withReasoning,
  },
  thinking_off: { hint: THINKING, isGuess: true, restate: withoutThinkingOff },
  thinking_on: {
    hint: THINKING,
    isGuess: true,
    scope: ({ request }) => request.settings.thinking,
    restate: withoutThinkingOn,
  },
  // Claude cannot begin to think in the middle of a tool round that another model opened.
  thinking_mid_turn: {
    hint: /thinking`? block/i,
    scope: (_, { turnId }) => turnId,
    restate: withoutThinkingOn,
  },
  replayed_reasoning: {
    hint: /^(?!.*(encrypted|\brs_|reasoning_details|signature)).*(reasoning|thinking)/is,
    isGuess: true,
    restate: withoutReasoning,
  },
  max_output_tokens: {
    hint: /max_(completion_|output_)?tokens|maxOutputTokens/i,
    scope: ({ request }) => request.settings.maxOutputTokens,
    restate: (transmission) => withoutSetting(transmission, "maxOutputTokens"),
  },
  images: {
    hint: /(not|n't) support (image|vision|multimodal)s?(?! (format|type|size))|(image(_url)?( inputs?)?|vision) (is|are) (not|only) supported|unknown variant .image_url|not a multimodal|(support|required for) image input/i,
    restate: withoutImages,
  },
  system_role: {
    hint: /system (role|message|prompt)s? (is |are )?not (supported|allowed)|not support '?system|developer instruction is not enabled/i,
    restate: withSystemPromptAsMessage,
  },
  role_order: { hint: /\broles?\b|alternate/i, isGuess: true, restate: withAlternatingRoles },
  text_parts: { hint: /content.{0,40}\bstring|expected a string/is, restate: withJoinedText },
  call_ids: {
    hint: /(call|tool_use)[ _.]id|tool_calls.{0,12}\bid\b/i,
    isGuess: true,
    restate: withPlainCallIds,
  },
  schema_unions: { hint: /(one|any|all)Of/, isGuess: true, restate: eachTool(withoutRootUnion) },
  schema_limits: {
    hint: /pattern|grammar|maxLength|repetitions|schema conversion/i,
    restate: eachTool(withoutGrammarLimits),
  },
};
