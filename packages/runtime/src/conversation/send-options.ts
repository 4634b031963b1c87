import type { ContentBlock, JsonObject } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import type { SendOptions } from "../api/turn.js";
import type { Engine } from "../engine.js";
import {
  assertShape,
  checked,
  idShape,
  Malformed,
  objectShape,
  positiveShape,
  within,
} from "../errors/shape.js";
import * as rule from "../hooks/fields.js";
import { isBlank, textBlock } from "../log/blocks.js";
import { EMPTY, frozenCopy } from "../log/plain.js";
import { type CompiledSchema, compileSchema } from "../plugins/schema.js";
import type { TurnOptions } from "../store/store.js";
import { NOBODY, refuseUndefined } from "./queries.js";

export const signalShape = z.instanceof(AbortSignal);

const sendShape = z.partial(
  z.strictObject({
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
  }),
);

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

export interface CheckedSend {
  readonly content: readonly ContentBlock[];
  readonly options: TurnOptions;
  readonly metadata: JsonObject;
  readonly outputSchema: CompiledSchema | undefined;
}

/** Checks a caller's options, and copies all that will be kept. */
export function checkSend(engine: Engine, input: SendOptions): CheckedSend {
  return checked("invalid_input", "send() was given bad options", () => {
    assertShape(sendShape, input as unknown);
    const {
      prompt,
      output,
      signal: _,
      conversationId,
      userId: __,
      idempotencyKey,
      replaces,
      lastTurnId: ___,
      metadata = EMPTY,
      ...given
    } = input;
    refuseUndefined(input, ["userId"], NOBODY);
    if ((idempotencyKey ?? replaces) !== undefined && conversationId === undefined) {
      throw new Malformed("it needs a conversationId", [replaces ? "replaces" : "idempotencyKey"]);
    }
    if (given.modelProfile !== undefined && !engine.profiles.find(given.modelProfile)) {
      throw new Malformed(`expected one of ${engine.profiles.infos.map(({ key }) => key).join(", ")}`, [
        "modelProfile",
      ]);
    }
    within("toolNames", () => engine.plugins.current.catalog.assertHas(given.toolNames));
    const outputSchema = output === undefined ? undefined : within("output", () => compileSchema(output));
    return {
      content: within("prompt", () => checkPrompt(prompt, engine.limits.maxPromptBytes)),
      options: Object.freeze({
        ...DEFAULT_TURN_OPTIONS,
        ...frozenCopy(given),
        outputSchema: outputSchema?.json ?? null,
      }),
      metadata: within("metadata", () => frozenCopy(metadata)),
      outputSchema,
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
