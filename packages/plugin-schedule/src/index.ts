import type { Host, Plugin, TurnContext } from "@vellumai/plugin-api";
import { z } from "zod";
import { Schedules, type Stored } from "./schedules.js";
import { defineTools, termsShape } from "./tools.js";

export interface ScheduleOptions {
  /** False leaves the model no tools, so that only your code makes schedules. */
  tools?: boolean;
  /** For a schedule that names none: `UTC`. */
  timeZone?: string;
  /** The least time between a schedule's occurrences: 5 minutes. */
  minIntervalMs?: number;
  /** 20. */
  maxPerConversation?: number;
  /** Of those that the model makes, over all of a user's conversations: 100. */
  maxPerUser?: number;
}

/** Names a conversation. */
export interface ScheduleTarget {
  conversationId: string;
  tenantId?: string;
}

export interface NewSchedule extends ScheduleTarget {
  /** Unique in the conversation. */
  id: string;
  /** Five fields, or six with seconds first. */
  cron: string;
  /** An IANA name, such as `Europe/Oslo`. */
  timeZone?: string;
  /** What the model is told each time, in up to 4,000 characters. */
  prompt: string;
  /** Ends the schedule after its first occurrence. */
  once?: boolean;
}

export interface Schedule extends Required<Omit<NewSchedule, keyof ScheduleTarget>> {
  /** In epoch milliseconds. */
  nextAt: number;
}

/** The plugin, with methods that work once its runtime has started. */
export interface SchedulePlugin extends Plugin {
  /** Adds a schedule to a conversation that exists, or replaces it. Repeating a call changes nothing. */
  set(schedule: NewSchedule): Promise<Schedule>;
  list(target: ScheduleTarget): Promise<Schedule[]>;
  /** False if there was none. */
  remove(target: ScheduleTarget & { id: string }): Promise<boolean>;
}

const optionsShape = z.strictObject({
  tools: z.boolean().default(true),
  timeZone: z.string().refine(isTimeZone, "expected an IANA name, such as Europe/Oslo").default("UTC"),
  minIntervalMs: z.number().min(1_000).default(300_000),
  maxPerConversation: z.int().positive().default(20),
  maxPerUser: z.int().positive().default(100),
});

/** Wakes conversations on cron patterns. Each occurrence starts one turn, whatever processes come and go. */
export function schedule(options: ScheduleOptions = {}): SchedulePlugin {
  const settings = parse(optionsShape, options, "options");
  const terms = termsShape(settings);
  let host: Host | undefined;

  function schedulesOf({ conversationId, tenantId }: ScheduleTarget): Schedules {
    if (!host) throw new Error('Plugin "schedule" has not been started. Pass it to createAgent first.');
    parse(z.string(), conversationId, "conversationId");
    return new Schedules(tenantId === undefined ? host : host.tenant(tenantId), conversationId);
  }

  async function advance({ host, scope }: TurnContext): Promise<void> {
    if (scope.parentRunId === null) await new Schedules(host, scope.conversationId).advance(scope.turnId);
  }

  return {
    name: "schedule",
    tools: settings.tools ? defineTools(settings) : [],
    hooks: {
      init(ctx) {
        host = ctx.host;
        // A turn that is cancelled while it is queued, or ended for killing its process, reaches no hook.
        ctx.host.subscribe(
          (event) => {
            if (!("exitReason" in event && /^(aborted_|error)/.test(event.exitReason))) return;
            new Schedules(ctx.host, event.conversationId)
              .advance(event.turnId)
              .catch((error) =>
                ctx.logger.debug({ code: error.code }, "A later turn will move the schedule on."),
              );
          },
          { types: ["turn_completed", "turn_failed"] },
        );
      },
      "turn-begin": advance,
      // In case the store failed the first time.
      "turn-end": advance,
    },
    async set({ id, conversationId, tenantId, ...given }) {
      parse(z.string().min(1).max(100), id, "id");
      const schedules = schedulesOf({ conversationId, tenantId });
      return shown(await schedules.set(id, parse(terms, given, "schedule"), null, settings));
    },
    list: async (target) => (await schedulesOf(target).list()).map(shown),
    remove: async (target) => schedulesOf(target).remove(({ id }) => id === target.id),
  };
}

export default schedule;

function shown({ id, terms, nextAt }: Stored): Schedule {
  return { id, ...terms, nextAt };
}

function parse<Value>(shape: z.ZodType<Value>, value: unknown, name: string): Value {
  const { data, error } = shape.safeParse(value);
  if (error) throw new TypeError(`Plugin "schedule": invalid ${name}. ${z.prettifyError(error)}`);
  return data;
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}
