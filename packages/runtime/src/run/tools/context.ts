import { hash } from "node:crypto";
import type { JsonObject, Suspension, ToolContext, ToolSpawn } from "@vellumai/plugin-api";
import { AgentError } from "../../errors/errors.js";
import { assertShape, checked, objectShape } from "../../errors/shape.js";
import { frozenCopy } from "../../log/plain.js";
import type { Run } from "../run.js";
import type { CallPlan, Launch } from "./plan.js";
import { checkSpawn, type Spawn } from "./spawn.js";
import { checkSuspend } from "./suspend.js";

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
      requests.quoteOf = checked("invalid_input", "quoteResult() was given a bad source", () => {
        assertShape(objectShape, source);
        return frozenCopy(source);
      });
    },
  };
}
