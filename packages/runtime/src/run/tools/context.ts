import { hash } from "node:crypto";
import type {
  JsonObject,
  SpawnOptions,
  SuspendOptions,
  Suspension,
  ToolCall,
  ToolContext,
  ToolSpawn,
} from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { AgentError, within } from "../../errors/errors.js";
import { assertShape, checked, idShape, objectShape, positiveShape } from "../../errors/shape.js";
import { isBlank } from "../../log/blocks.js";
import { frozenCopy } from "../../log/plain.js";
import { copyInput } from "../../log/seal.js";
import type { SubagentTask } from "../../log/turn.js";
import type { Catalog } from "../../plugins/catalog.js";
import { type CompiledSchema, compileSchema } from "../../plugins/schema.js";
import type { Run } from "../run.js";
import { placeOf } from "./approval.js";
import type { CallPlan, Launch } from "./plan.js";

/** What a tool has asked for through its context. Nothing that it returns can ask for these. */
export interface Requests {
  /** By the object that `spawn` or `suspend` gave for each. */
  readonly tasks: Map<unknown, Spawn>;
  readonly suspensions: Map<unknown, Suspension>;
  readonly reveals: string[];
  keeps: boolean;
  quoteOf?: JsonObject;
}

export function contextFor(
  run: Run,
  { call, offered, launch }: CallPlan,
  requests: Requests,
  { signal, onOutput }: Pick<ToolContext, "signal" | "onOutput">,
): ToolContext {
  const { tool, gateData } = launch as Launch;
  const { scope, options, state } = run;
  const idempotencyKey = `${run.journal.lease.incarnation}:${state.round?.seq}:${call.id}`;
  return {
    host: run.plugins.hostOf(tool),
    conversationId: scope.conversationId,
    workingDir: run.engine.workingDir(scope),
    trustClass: options.trustClass,
    requestId: scope.turnId,
    isInteractive: !options.isNonInteractive,
    supportsDynamicUi: options.supportsDynamicUi,
    scope,
    idempotencyKey,
    toolUseId: call.id,
    onOutput,
    gateData,
    signal,
    spawn(task) {
      const ticket: ToolSpawn = Object.freeze({ "~spawn": true });
      requests.tasks.set(ticket, checkSpawn(run, task, offered));
      return ticket;
    },
    suspend(given = {}) {
      // In hex, so that no id looks like a flag on a command line.
      const attempt = state.round?.calls.get(call.id)?.suspensions ?? 0;
      const id = hash("sha256", `${idempotencyKey}:${attempt}`).slice(0, 32);
      const ticket = Object.freeze({ "~suspension": true, id } as const);
      requests.suspensions.set(ticket, checkSuspend(run, id, call, given));
      return ticket;
    },
    revealTools(names) {
      if (!Array.isArray(names))
        throw new AgentError("invalid_input", "revealTools() takes an array of names.");
      requests.reveals.push(...names.filter((name) => offered.get(name)));
    },
    keepResult() {
      requests.keeps = true;
    },
    quoteResult(source) {
      requests.quoteOf = copyInput("quoteResult() was given a bad source", objectShape, source);
    },
  };
}

const spawnShape = z.strictObject({
  prompt: z.string().check(z.refine((prompt) => !isBlank(prompt), "it is empty")),
  tools: z.optional(z.array(z.string())),
  systemPrompt: z.optional(z.nullable(z.string())),
  modelProfile: z.optional(z.string()),
  output: z.optional(z.unknown()),
} satisfies Record<keyof SpawnOptions, unknown>);

interface Spawn {
  /** As it is stored. */
  readonly task: SubagentTask;
  readonly outputSchema: CompiledSchema | undefined;
}

function checkSpawn(run: Run, options: SpawnOptions, offered: Catalog): Spawn {
  return checked("invalid_input", "spawn() was given bad options", () => {
    assertShape(spawnShape, options);
    const { tools, output, ...task } = options;
    within("tools", () => run.plugins.catalog.assertHas(tools));
    const allowed = offered.names.filter((name) => tools?.includes(name) ?? true);
    run.engine.profiles.assertHas(task.modelProfile);
    const showsAllTools = tools ? true : run.options.showsAllTools;
    const outputSchema = output === undefined ? undefined : within("output", () => compileSchema(output));
    const stored = { ...task, tools: allowed, showsAllTools, outputSchema: outputSchema?.json };
    return { task: frozenCopy(stored), outputSchema };
  });
}

const suspendShape = z.strictObject({
  data: z.optional(z.unknown()),
  expiresInMs: z.optional(positiveShape),
  resolver: z.optional(idShape),
} satisfies Record<keyof SuspendOptions, unknown>);

function checkSuspend(run: Run, id: string, call: ToolCall, options: SuspendOptions): Suspension {
  const given = copyInput("suspend() was given bad options", suspendShape, options);
  const { data = null, resolver = "operator", expiresInMs } = given;
  return frozenCopy({ id, call, ...placeOf(run, expiresInMs), data, resolver, isClient: false });
}
