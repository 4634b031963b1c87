import type { ModelSettings } from "@vellumai/plugin-api";
import { merge } from "../metadata.js";
import { blocksWithVendorData, refusedMedia, withoutBlocks, withoutImages } from "./blocks.js";
import {
  withAlternatingRoles,
  withJoinedText,
  withoutReasoning,
  withPlainCallIds,
  withReasoning,
  withSystemPromptAsMessage,
} from "./messages.js";
import { digest, eachTool, type Request, type Restate, withoutSetting, withTools } from "./request.js";
import { refusedSchemas, withoutGrammarLimits, withoutRootUnion, withPlainerSchemas } from "./schemas.js";

/** Something that can be restated in a request, or left out of it. The package's README explains each. */
export type AdaptationName =
  | "call_ids"
  | "images"
  | "max_completion_tokens"
  | "max_output_tokens"
  | "media"
  | "missing_reasoning"
  | "named_tool"
  | "output_schema"
  | "reasoning_summary"
  | "replayed_reasoning"
  | "responses_api"
  | "role_order"
  | "schema_limits"
  | "schema_unions"
  | "stream_options"
  | "system_role"
  | "temperature"
  | "text_parts"
  | "thinking_mid_turn"
  | "thinking_off"
  | "thinking_on"
  | "tool_choice"
  | "tool_schema"
  | "tools"
  | "vendor_data";

export interface Change {
  /** The refusals that ask for it. */
  readonly refusal: RegExp;
  /** True if every request means the same after it. Only then does one conversation teach the others. */
  readonly keepsMeaning?: true;
  /** Names the values, blocks or tools that were refused, if the change is to touch no others. */
  readonly blame?: (request: Request, refusal: string) => string[];
  /** `blamed` is absent if the server is known to need the change. */
  readonly apply: (request: Request, blamed?: ReadonlySet<string>) => Request;
}

const THINKING =
  /^(?!.*(thinking`? block|signature)).*(reasoning[_. ]effort|\b(thinking|think|effort|budget_tokens)\b|(support|parameter:?|param:) .?reasoning\b)/is;
const STATED_MAXIMUM =
  /(?:at most|or equal to|<=|\d >|limit of|maximum (?:value )?(?:of|is)|\[1,|\(inclusive\) to) `?(\d+)( \(exclusive)?/i;

/** Leaves a setting out, if it has the value that was refused and `canDrop` allows. */
function dropping(name: keyof ModelSettings, canDrop = (_value: unknown) => true): Omit<Change, "refusal"> {
  return {
    blame: ({ settings }) => [digest(settings[name])],
    apply(request, blamed) {
      const value = request.settings[name];
      return canDrop(value) && (blamed?.has(digest(value)) ?? true) ? withoutSetting(request, name) : request;
    },
  };
}

/** For what only the HTTP provider can change. */
function askHttp(name: string, value: unknown): Restate {
  return (request) => {
    const { settings } = request;
    if (settings.providerOptions?.http?.[name] === value) return request;
    const providerOptions = merge(settings.providerOptions, { http: { [name]: value } });
    return { ...request, settings: { ...settings, providerOptions } };
  };
}

function statedMaximum(_: Request, refusal: string): string[] {
  const [, most, isExclusive] = STATED_MAXIMUM.exec(refusal.replace(/(?<=\d),(?=\d{3}\b)/g, "")) ?? [];
  return Number(most) > 1 ? [String(Number(most) - (isExclusive ? 1 : 0))] : [];
}

function withLowerCap(request: Request, stated?: ReadonlySet<string>): Request {
  if (!stated?.size) return request;
  const most = Math.min(...[...stated].map(Number));
  const maxOutputTokens = Math.min(request.settings.maxOutputTokens ?? most, most);
  return askHttp("outputLimit", most)({ ...request, settings: { ...request.settings, maxOutputTokens } });
}

function withOnlyChosenTool(request: Request): Request {
  const { settings, tools } = request;
  const choice = settings.toolChoice;
  if (typeof choice !== "object") return request;
  const chosen = tools.filter(({ name }) => name === choice.name);
  return { ...withTools(request, chosen), settings: { ...settings, toolChoice: "required" } };
}

/** Claude cannot begin to think in the middle of a tool round that another model opened. */
function withoutThinkingMidTurn(request: Request): Request {
  const isMidRound = request.messages.at(-1)?.content.some(({ type }) => type === "tool_result");
  return isMidRound && request.settings.thinking ? withoutSetting(request, "thinking") : request;
}

/** In the order in which they are matched against a refusal, and applied. */
export const CHANGES: Readonly<Record<AdaptationName, Change>> = {
  responses_api: {
    refusal:
      /(use|only supported (in|on)|only available (in|on))( the)? .{0,4}(v1\/responses|responses api)/i,
    keepsMeaning: true,
    apply: askHttp("protocol", "responses"),
  },
  stream_options: {
    refusal: /stream_options|include_usage/,
    keepsMeaning: true,
    apply: askHttp("streamOptions", false),
  },
  reasoning_summary: {
    refusal: /reasoning[. ]summar/i,
    keepsMeaning: true,
    apply: askHttp("reasoningSummary", false),
  },
  max_completion_tokens: {
    refusal: /use .?max_completion_tokens/i,
    keepsMeaning: true,
    apply: askHttp("capField", "max_completion_tokens"),
  },
  max_output_tokens: {
    refusal: /max_(completion_|output_)?tokens|maxOutputTokens|maximum tokens you requested/i,
    blame: statedMaximum,
    apply: withLowerCap,
  },
  tools: {
    refusal:
      /(not|n't) support (tools|tool use|function call)|support tool use|(tool use|function calling) is not (supported|enabled)/i,
    apply: (request) =>
      request.tools.length > 0 ? withTools(withoutSetting(request, "toolChoice"), []) : request,
  },
  schema_unions: { refusal: /(one|any|all)Of/, keepsMeaning: true, apply: eachTool(withoutRootUnion) },
  schema_limits: {
    refusal: /(parse|compile) (the )?grammar|repetitions|schema conversion/i,
    keepsMeaning: true,
    apply: eachTool(withoutGrammarLimits),
  },
  tool_schema: {
    refusal: /schema for (function|tool)|input_schema|function_?declarations|\btools[.[].*parameters/i,
    blame: refusedSchemas,
    apply: withPlainerSchemas,
  },
  named_tool: { refusal: /invalid tool_choice type/i, keepsMeaning: true, apply: withOnlyChosenTool },
  // Without `none`, tools would run that the caller ruled out.
  tool_choice: {
    refusal: /tool.?choice|forc(es|ed) tool/i,
    ...dropping("toolChoice", (to) => to !== "none"),
  },
  output_schema: {
    refusal: /response_format|output_config\.format|json_schema|text\.format|structured output|grammar/i,
    apply: (request) => (request.outputSchema ? { ...request, outputSchema: undefined } : request),
  },
  temperature: { refusal: /temperature/i, ...dropping("temperature") },
  missing_reasoning: {
    refusal: /reasoning_content.{0,80}(missing|required|passed back)|missing.{0,40}reasoning_content/is,
    keepsMeaning: true,
    apply: withReasoning,
  },
  replayed_reasoning: {
    refusal: /messages.*reasoning|reasoning_content/is,
    keepsMeaning: true,
    apply: withoutReasoning,
  },
  thinking_off: { refusal: THINKING, ...dropping("thinking", (value) => value === false) },
  thinking_on: { refusal: THINKING, ...dropping("thinking", Boolean) },
  thinking_mid_turn: { refusal: /start with a thinking block/i, apply: withoutThinkingMidTurn },
  vendor_data: {
    refusal:
      /encrypted|\b(rs|msg|fc|srvtoolu)_|thought.?signature|reasoning_details|extra_content|citation|server_tool/i,
    blame: blocksWithVendorData,
    apply: withoutBlocks,
  },
  images: {
    refusal:
      /(not|n't) support (image|vision|multimodal)s?(?! (format|type|size))|(image(_url)?( inputs?)?|vision) (is|are) (not|only) supported|unknown variant .image_url|not a multimodal|(support|required for) image input/i,
    apply: withoutImages,
  },
  media: {
    refusal: /image|media|\bfiles?\b|document|\bpdf\b|base64|audio|video/i,
    blame: refusedMedia,
    apply: withoutBlocks,
  },
  system_role: {
    refusal:
      /system (role|message|prompt)s? (is |are )?not (supported|allowed)|not support '?system|developer instruction is not enabled/i,
    keepsMeaning: true,
    apply: withSystemPromptAsMessage,
  },
  role_order: {
    refusal:
      /roles must alternate|role '?\w+'? after role|must (use|be|have) the .?user.? role|message_order/i,
    keepsMeaning: true,
    apply: withAlternatingRoles,
  },
  text_parts: {
    refusal: /content.{0,40}\bstring|expected a string/is,
    keepsMeaning: true,
    apply: withJoinedText,
  },
  call_ids: {
    refusal: /(call|tool_use)[ _.]ids?\b.{0,80}(must|should|too long|length|pattern)/is,
    keepsMeaning: true,
    apply: withPlainCallIds,
  },
};
