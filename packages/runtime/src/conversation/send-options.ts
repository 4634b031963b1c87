import type { ContentBlock } from "@vellumai/plugin-api";
import { stringify } from "safe-stable-stringify";
import * as z from "zod/mini";
import type { SendOptions } from "../api/turn.js";
import type { Engine } from "../engine.js";
import { Malformed, within } from "../errors/errors.js";
import {
  assertShape,
  checked,
  idShape,
  objectShape,
  optionalFields,
  positiveShape,
} from "../errors/shape.js";
import { sealPrompt, settingsShape } from "../hooks/fields.js";
import { isBlank, textBlock } from "../log/blocks.js";
import { digest, keyedTurnId, randomId } from "../log/ids.js";
import { EMPTY, frozenCopy, type Mutable } from "../log/plain.js";
import { type CompiledSchema, compileSchema } from "../plugins/schema.js";
import type { NewConversation, SendItem, TurnOptions } from "../store/store.js";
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
  settings: settingsShape,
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
export interface NewMessage extends Pick<SendOptions, "lastTurnId" | "signal"> {
  /** The one to create, if there is none. */
  readonly conversation: NewConversation;
  readonly item: SendItem;
  readonly outputSchema?: CompiledSchema;
}

/** Checks a caller's options, and copies all that will be kept. */
export function checkSend({ profiles, plugins, limits }: Engine, input: SendOptions): NewMessage {
  return checked("invalid_input", "send() was given bad options", () => {
    assertShape(sendShape, input);
    refuseUndefined(input, ["userId"], NOBODY);
    const { conversationId: id = randomId(), userId = null, metadata = EMPTY, signal, ...rest } = input;
    const { prompt, output, idempotencyKey: key, replaces, lastTurnId, ...given } = rest;
    if ((key ?? replaces) !== undefined && input.conversationId === undefined) {
      throw new Malformed("it needs a conversationId", [replaces ? "replaces" : "idempotencyKey"]);
    }
    profiles.assertHas(given.modelProfile);
    within("toolNames", () => plugins.current.catalog.assertHas(given.toolNames));
    const outputSchema = output === undefined ? undefined : within("output", () => compileSchema(output));
    const content = within("prompt", () => checkPrompt(prompt, limits.maxPromptBytes));
    const chosen = { outputSchema: outputSchema?.json ?? null, ...frozenCopy(given) };
    const options = Object.freeze({ ...DEFAULT_TURN_OPTIONS, ...chosen });
    const turnId = key === undefined ? randomId() : keyedTurnId(id, key);
    const item: Mutable<SendItem> = { kind: "send", id: turnId, turnId, content, options };
    if (key) item.fingerprint = digest(stringify(content)).slice(0, FINGERPRINT_LENGTH);
    if (replaces) item.replaces = replaces;
    const conversation = { id, incarnation: randomId(), userId, parentId: null, ...frozenCopy({ metadata }) };
    return { conversation, item, outputSchema, lastTurnId, signal };
  });
}

function checkPrompt(prompt: SendOptions["prompt"], maxBytes: number): readonly ContentBlock[] {
  const isText = typeof prompt === "string";
  if (!isText && !Array.isArray(prompt)) throw new Malformed("expected text or an array of blocks");
  const content = isText ? Object.freeze([textBlock(prompt)]) : sealPrompt(prompt);
  assertFits(isText ? prompt : JSON.stringify(content), maxBytes);
  if (isText && isBlank(prompt)) throw new Malformed("it is empty");
  return content;
}

export function assertFits(text: string, maxBytes: number): void {
  const bytes = Buffer.byteLength(text);
  if (bytes > maxBytes) throw new Malformed(`it is ${bytes} bytes, and limits.maxPromptBytes is ${maxBytes}`);
}
