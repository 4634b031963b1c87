import { AgentError, type Provider, ProviderError, type ProviderEvent } from "@vellumai/runtime";
import { mediaLossCheck, withoutImages } from "./changes/blocks.js";
import { type AdaptationName, CHANGES } from "./changes/changes.js";
import type { Request } from "./changes/request.js";
import { POLICY_STOP } from "./classify.js";
import type { Reader } from "./media.js";

/** How many restated requests may follow one that was refused. */
const MAX_RESTATEMENTS = 6;

const NAMES = Object.keys(CHANGES) as AdaptationName[];

/** The changes that refusals have asked for, each with its refusal and what that blamed. */
type Learned = ReadonlyMap<AdaptationName, { error: ProviderError; blamed: ReadonlySet<string> }>;

const NOTHING: Learned = new Map();

/**
 * Makes the `adaptations` in every request, and restates a request after a refusal that it recognises. A
 * change that loses meaning stays within its conversation, and is announced for each request that it alters.
 * So is whatever the `reader` cannot take.
 */
export function withVendorRules(
  provider: Provider,
  adaptations: readonly AdaptationName[] = [],
  reader?: Reader,
): Provider {
  const always = new Set<AdaptationName>(adaptations.filter((name) => name !== "images"));
  const hasVision = provider.supportsVision ?? !adaptations.includes("images");
  const losesMedia = reader && mediaLossCheck(reader);
  const conversations = new WeakMap<object, Learned>();

  function restate(original: Request, learned: Learned): { request: Request; made: AdaptationName[] } {
    let request = (original.supportsVision ?? hasVision) ? original : withoutImages(original);
    const made: AdaptationName[] = !hasVision && request !== original ? ["images"] : [];
    for (const name of NAMES) {
      if (!always.has(name) && !learned.has(name)) continue;
      const before = request;
      request = CHANGES[name].apply(request, always.has(name) ? undefined : learned.get(name)?.blamed);
      if (request !== before && !(always.has(name) && CHANGES[name].keepsMeaning)) made.push(name);
    }
    // These come last, since they depend on what is left of the settings.
    for (const name of reader?.rules.changesFor?.(request.settings) ?? []) {
      const before = request;
      request = CHANGES[name].apply(request);
      if (request !== before) made.push(name);
    }
    if (losesMedia && !made.includes("media") && request.messages.some(losesMedia)) made.push("media");
    return { request, made };
  }

  /** The first of `names` that the refusal asks for, if that alters the request. */
  function recognise(sent: Request, error: ProviderError, learned: Learned, names: AdaptationName[]) {
    for (const name of names) {
      const { refusal, blame, apply } = CHANGES[name];
      if (!refusal.test(error.message)) continue;
      const known = learned.get(name)?.blamed ?? new Set();
      const blamed = new Set([...known, ...(blame?.(sent, error.message) ?? [])]);
      const isMore = !learned.has(name) || blamed.size > known.size;
      if (isMore && apply(sent, blamed) !== sent) return { name, lesson: { error, blamed } };
    }
    return undefined;
  }

  function knownRefusal(changes: string[]): ProviderError {
    const message = `${provider.name}/${provider.model} is known to need these changes: ${changes.join(", ")}.`;
    return new ProviderError(message, { kind: "invalid_request" });
  }

  return {
    ...provider,
    supportsVision: hasVision,
    fetchInputTokens: provider.fetchInputTokens?.bind(provider),
    async sendMessage(messages, options) {
      const { conversation } = options;
      const remembered = (conversation && conversations.get(conversation)) ?? NOTHING;
      let learned = remembered;
      let last: { name: AdaptationName; lesson: { error: ProviderError } } | undefined;

      for (let restatements = 0; ; restatements++) {
        const { request, made } = restate({ ...options, messages }, learned);
        let isTaken = false;
        const onTaken = (): void => {
          isTaken = true;
          for (const name of learned.keys()) if (CHANGES[name].keepsMeaning) always.add(name);
          if (conversation && last) conversations.set(conversation, learned);
          if (made.length === 0) return;
          const refusal = last?.lesson.error ?? made.map((name) => learned.get(name)?.error).find(Boolean);
          const error = refusal ?? knownRefusal(made);
          options.onEvent({ type: "request_adapted", changes: made, error, isNew: last !== undefined });
        };
        const onEvent = (event: ProviderEvent): void => {
          // Empty text shows only that the connection is alive, and an error may yet follow.
          if (!isTaken && (event.type !== "text_delta" || event.text)) onTaken();
          options.onEvent(event);
        };
        try {
          const reply = await provider.sendMessage(request.messages, { ...request, onEvent });
          if (!isTaken) onTaken();
          return reply;
        } catch (thrown) {
          if (isTaken || !isCurable(thrown) || restatements === MAX_RESTATEMENTS) throw thrown;
          // If a change has not cured its refusal, no other is tried in its place.
          const isRepeated: boolean = last !== undefined && CHANGES[last.name].refusal.test(thrown.message);
          const next = recognise(request, thrown, learned, last && isRepeated ? [last.name] : NAMES);
          if (!next) throw thrown;
          learned = new Map(learned).set(next.name, next.lesson);
          last = next;
        }
      }
    },
  };
}

/** A request that a policy stopped is never sent again, in any form. */
function isCurable(thrown: unknown): thrown is ProviderError {
  if (!AgentError.is(thrown, "provider_error")) return false;
  return (thrown as ProviderError).kind === "invalid_request" && !POLICY_STOP.test(thrown.message);
}
