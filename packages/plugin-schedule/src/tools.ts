import type { ToolContext, ToolDefinition } from "@vellumai/plugin-api";
import { z } from "zod";
import { problemWith } from "./cron.js";
import { digest, type Limits, ownerOf, Schedules, type Stored, type Terms } from "./schedules.js";

const MAX_PROMPT_CHARS = 4_000;

export interface Settings extends Limits {
  readonly timeZone: string;
  readonly minIntervalMs: number;
}

/** It checks the pattern too, so that nobody is asked to approve one that cannot be kept. */
export function termsShape({ timeZone, minIntervalMs }: Settings): z.ZodType<Terms> {
  return z
    .strictObject({
      cron: z
        .string()
        .max(200)
        .describe("Minute, hour, day of month, month and weekday, such as 0 9 * * 1-5."),
      timeZone: z.string().default(timeZone).describe("The user's, as an IANA name such as Europe/Oslo."),
      prompt: z.string().trim().min(1).max(MAX_PROMPT_CHARS).describe("What you are to do each time."),
      once: z.boolean().default(false).describe("Ends the schedule after its first occurrence."),
    })
    .superRefine((terms, check) => {
      const problem = problemWith(terms, minIntervalMs);
      if (problem) check.addIssue(problem);
    });
}

export function defineTools(settings: Settings): ToolDefinition[] {
  const shown = ({ id, terms, nextAt }: Stored): object => ({ id, ...terms, nextAt: new Date(nextAt) });
  const create: ToolDefinition<Terms> = {
    name: "create_schedule",
    description: "Has this conversation woken at set times, so that you can do a task or remind the user.",
    input_schema: termsShape(settings),
    needsApproval: true,
    exclusive: true,
    idempotent: true,
    async execute(terms, ctx) {
      const id = digest(ctx.idempotencyKey).slice(0, 8);
      return shown(await schedulesOf(ctx).set(id, terms, ownerOf(ctx.scope.userId), settings));
    },
  };
  const list: ToolDefinition = {
    name: "list_schedules",
    description: "Gives the time now, and the schedules that you have made in this conversation.",
    defaultRiskLevel: "low",
    readOnly: true,
    idempotent: true,
    async execute(_, ctx) {
      const own = (await schedulesOf(ctx).list()).filter(({ owner }) => owner !== null);
      return { now: new Date(), schedules: own.map(shown) };
    },
  };
  const remove: ToolDefinition = {
    name: "delete_schedule",
    description: "Ends a schedule that you have made in this conversation.",
    input_schema: z.strictObject({ id: z.string() }),
    idempotent: true,
    async execute(input, ctx) {
      const isRemoved = await schedulesOf(ctx).remove(({ id, owner }) => id === input.id && owner !== null);
      return isRemoved ? "Deleted." : { content: "There is no such schedule.", isError: true };
    },
  };
  return [create as unknown as ToolDefinition, list, remove];
}

function schedulesOf({ host, scope }: ToolContext): Schedules {
  if (scope.parentRunId !== null)
    throw new Error("A subagent has no schedules. Leave this to the main agent.");
  return new Schedules(host, scope.conversationId);
}
