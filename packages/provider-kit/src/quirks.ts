import type { AdaptationName } from "@vellumai/runtime";

/** By vendor or host: what its server is known to refuse, whatever the model. */
const SERVERS: readonly [RegExp, ...AdaptationName[]][] = [
  [/mistral/, "role_order", "call_ids"],
  [/groq|cerebras/, "replayed_reasoning"],
  // Local servers compile schemas to grammars.
  [/compatible|ollama|llama\.?cpp|lm-?studio/, "schema_limits"],
];

/** By `vendor-or-host model`. Mistral's rules are in its tokeniser, so they follow its models to any server. */
const MODELS: readonly [RegExp, ...AdaptationName[]][] = [
  [/[ /]\w*(?:[mn]i|code|dev|magi)stral[^ ]*$|[ /](?:mix|pix)tral[^ ]*$/, "role_order", "call_ids"],
  [/^(?!.*(?:groq|cerebras|mistral)).*(?:deepseek|kimi|moonshot)/, "missing_reasoning"],
  [/deepseek(?!.*(?:deepseek-flash|vision|vl|ocr))[^ ]*(?: |-(?:chat|reasoner|r1|v3))/, "images"],
  [/[ /](?:gpt-[34]|chatgpt-4)/, "thinking_on", "thinking_off"],
  [/[ /](?:o\d|gpt-5(?:-|$)|gpt-[\d.]+-(?:pro|astra)|gpt-6\.\d+-sol|gpt-oss)/, "thinking_off"],
  [/gemini-(?:2\.5-pro|[3-9]|pro-latest|flash(?:-lite)?-latest)/, "thinking_off"],
  [/grok-4\.[5-9]|claude-(?:fable|mythos)/, "thinking_off"],
];

/** 4.6 for `claude-sonnet-4-6`, or undefined if the model is not Claude. */
export function claudeVersion(model: string): number | undefined {
  const [, major, minor = "0"] = /claude-(?:[a-z]+-)?(\d+)(?:[-.](\d)(?!\d))?/i.exec(model) ?? [];
  return major === undefined ? undefined : Number(`${major}.${minor}`);
}

/** What the runtime must leave out or restate for this model's first request to be taken. */
export function knownAdaptations(server: string, model: string): AdaptationName[] {
  const [where, both] = [server.toLowerCase(), `${server} ${model}`.toLowerCase()];
  // Anthropic and OpenAI both refuse a union at a schema's root.
  const names = new Set<AdaptationName>(["schema_unions"]);
  for (const [pattern, ...known] of SERVERS)
    if (pattern.test(where)) for (const name of known) names.add(name);
  for (const [pattern, ...known] of MODELS) if (pattern.test(both)) for (const name of known) names.add(name);

  const claude = claudeVersion(model) ?? 0;
  if (claude >= 4.7) names.add("temperature");
  if (/fable|mythos/.test(both) ? claude >= 5.1 : claude >= 5.5 && !both.includes("haiku")) {
    names.add("thinking_off").add("tool_choice");
  }
  return [...names];
}
