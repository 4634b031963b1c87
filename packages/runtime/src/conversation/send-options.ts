import type { ContentBlock, JsonObject } from "@vellumai/plugin-api";
import { stringify } from "safe-stable-stringify";
import * as z from "zod/mini";
import type { SendOptions, TurnIds } from "../api/turn.js";
import type { Engine } from "../engine.js";
import {
  assertShape,
  checked,
  idShape,
  Malformed,
  objectShape,
  optionalFields,
  positiveShape,
  within,
} from "../errors/shape.js";
import * as rule from "../hooks/fields.js";
import { isBlank, textBlock } from "../log/blocks.js";
import { digest, keyedTurnId, randomId } from "../log/ids.js";
import { EMPTY, frozenCopy } from "../log/plain.js";
import { type CompiledSchema, compileSchema } from "../plugins/schema.js";
import type { SendItem, TurnOptions } from "../store/store.js";
import { NOBODY, refuseUndefined } from "./queries.js";

export const signalShape = z.instanceof(AbortSignal);

const sendShape = optionalFields({
  prompt: z.unknown(),
  conversationId: idShape,
  userId: z.nullable(idShape),
  replaces: idShape,
  lastTurnId: idShape,
  metadata: objectShape,
  signal: signalShape,
  context: objectShape,
  modelProfile: z.string(),
  settings: rule.settingsShape,
  toolNames: z.array(z.string()),
  maxSteps: positiveShape,
  callSite: z.nullable(idShape),
  trustClass: z.enum(["guardian", "trusted_contact", "unverified_contact", "unknown"]),
  isNonInteractive: z.boolean(),
  isHiddenPrompt: z.boolean(),
  messageKind: idShape,
  supportsDynamicUi: z.boolean(),
  whenBusy: z.enum(["handoff", "wait"]),
  whenPending: z.enum(["decline", "queue"]),
  idempotencyKey: idShape,
  output: z.unknown(),
});

export const DEFAULT_TURN_OPTIONS: TurnOptions = Object.freeze({
  context: EMPTY,
  callSite: "mainAgent",
  modelProfile: null,
  settings: EMPTY,
  trustClass: "unknown",
  isNonInteractive: false,
  isHiddenPrompt: false,
  supportsDynamicUi: false,
  messageKind: null,
  whenBusy: "handoff",
  whenPending: "decline",
  outputSchema: null,
  toolNames: null,
});

/** Enough to tell two messages apart, and too little to guess text that a hook then redacts. */
const FINGERPRINT_LENGTH = 3;

/** A message or notice on its way to the inbox. */
export interface NewMessage
  extends TurnIds,
    Pick<SendOptions, "replaces" | "lastTurnId" | "signal">,
    Pick<SendItem, "content" | "options" | "fingerprint"> {
  readonly userId: string | null;
  readonly metadata: JsonObject;
  readonly outputSchema: CompiledSchema | undefined;
}

/** Checks a caller's options, and copies all that will be kept. */
export function checkSend({ profiles, plugins, limits }: Engine, input: SendOptions): NewMessage {
  return checked("invalid_input", "send() was given bad options", () => {
    assertShape(sendShape, input);
    refuseUndefined(input, ["userId"], NOBODY);
    const { conversationId = randomId(), userId = null, metadata = EMPTY, signal, ...rest } = input;
    const { prompt, output, idempotencyKey: key, replaces, lastTurnId, ...given } = rest;
    if ((key ?? replaces) !== undefined && input.conversationId === undefined) {
      throw new Malformed("it needs a conversationId", [replaces ? "replaces" : "idempotencyKey"]);
    }
    profiles.assertHas(given.modelProfile);
    within("toolNames", () => plugins.current.catalog.assertHas(given.toolNames));
    const outputSchema = output === undefined ? undefined : within("output", () => compileSchema(output));
    const content = within("prompt", () => checkPrompt(prompt, limits.maxPromptBytes));
    const options = {
      ...DEFAULT_TURN_OPTIONS,
      ...frozenCopy(given),
      outputSchema: outputSchema?.json ?? null,
    };
    return {
      conversationId,
      turnId: key === undefined ? randomId() : keyedTurnId(conversationId, key),
      userId,
      metadata: within("metadata", () => frozenCopy(metadata)),
      content,
      fingerprint: key && digest(stringify(content)).slice(0, FINGERPRINT_LENGTH),
      options: Object.freeze(options),
      outputSchema,
      replaces,
      lastTurnId,
      signal,
    };
  });
}

function checkPrompt(prompt: SendOptions["prompt"], maxBytes: number): readonly ContentBlock[] {
  if (typeof prompt !== "string" && !Array.isArray(prompt)) {
    throw new Malformed("expected text or an array of blocks");
  }
  const content = typeof prompt === "string" ? undefined : rule.prompt(prompt);
  const bytes = Buffer.byteLength(content ? JSON.stringify(content) : (prompt as string));
  if (bytes > maxBytes) throw new Malformed(`it is ${bytes} bytes, and limits.maxPromptBytes is ${maxBytes}`);
  if (!content && isBlank(prompt as string)) throw new Malformed("it is empty");
  return content ?? Object.freeze([textBlock(prompt as string)]);
}
