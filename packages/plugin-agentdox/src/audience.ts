import type { JsonObject } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { callback, parse } from "./options.js";
import type { Audience } from "./types.js";

/** What an option's function learns of a conversation. */
export interface ConversationFacts {
  readonly conversationId: string;
  readonly userId: string | null;
  readonly metadata: JsonObject;
}

/** A default that `metadata.agentdox` may override, or a function that has the last word. */
export type AudienceOption = string | ((conversation: ConversationFacts) => string | null | undefined);

export type AudienceOptions = { [Field in keyof Audience]?: AudienceOption };

const SLUG_RULE = "must be 1 to 128 of a-z, 0-9, '.', '_' and '-', starting with a letter or digit";
const slug = z.string(SLUG_RULE).check(z.regex(/^(?:[a-z0-9][a-z0-9._-]{0,127})?$/, SLUG_RULE));
const member = z.string("must be a string");
const audience = z.strictObject({ scope: slug, group: slug, personal: slug, user: member });
const overrides = z.partial(audience);

function option(fixed: z.ZodMiniType<string>, rule: string): z.ZodMiniType<AudienceOption | undefined> {
  return z.optional(z.union([fixed, callback<AudienceOption>()], `${rule}, or a function`));
}

export const audienceShape = {
  scope: option(slug, SLUG_RULE),
  group: option(slug, SLUG_RULE),
  personal: option(slug, SLUG_RULE),
  user: option(member, "must be a string"),
};

/** Null if the conversation has no scope. Throws on a bad value, since a default could be the wrong scope. */
export function audienceOf(options: AudienceOptions, conversation: ConversationFacts): Audience | null {
  const given = conversation.metadata.agentdox;
  if (given === false) return null;
  const own = given === undefined ? {} : parse(overrides, given, "metadata.agentdox");
  const pick = (field: keyof Audience, fallback = ""): string => {
    const chosen = options[field];
    return typeof chosen === "function" ? (chosen(conversation) ?? "") : (own[field] ?? (chosen || fallback));
  };
  const user = pick("user", conversation.userId ?? "");
  const picked = { scope: pick("scope"), group: pick("group"), personal: pick("personal"), user };
  return picked.scope === "" ? null : parse(audience, picked, "the result of options");
}
