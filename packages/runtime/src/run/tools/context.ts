import type { JsonObject, ToolContext, ToolSpawn } from "@vellumai/plugin-api";
import { AgentError } from "../../errors/errors.js";
import { assertShape, checked, objectShape } from "../../errors/shape.js";
import { frozenCopy } from "../../log/plain.js";
import type { Catalog } from "../../plugins/catalog.js";
import type { Tool } from "../../plugins/tool.js";
import type { Deadline } from "../../waiting/deadline.js";
import type { Run } from "../run.js";
import { checkSpawn, type Spawn } from "./spawn.js";

/** What a tool has asked for through its context. Nothing that it returns can ask for these. */
export interface Requests {
  /** By the object that `spawn` gave for each. */
  readonly tasks: Map<unknown, Spawn>;
  readonly reveals: string[];
  keeps: boolean;
  quoteOf?: JsonObject;
}

export interface Execution extends Pick<ToolContext, "toolUseId" | "onOutput" | "gateData"> {
  readonly deadline: Deadline;
  readonly tool: Tool;
  readonly offered: Catalog;
  readonly requests: Requests;
}

export function contextFor(
  run: Run,
  { tool, offered, requests, deadline, toolUseId, onOutput, gateData }: Execution,
): ToolContext {
  const { scope, options } = run;
  return {
    host: run.plugins.hostOf(tool),
    conversationId: scope.conversationId,
    workingDir: run.engine.workingDir(scope),
    trustClass: options.trustClass,
    requestId: scope.turnId,
    isInteractive: !options.isNonInteractive,
    supportsDynamicUi: options.supportsDynamicUi,
    scope,
    idempotencyKey: `${run.journal.lease.incarnation}:${run.state.round?.seq}:${toolUseId}`,
    toolUseId,
    onOutput,
    gateData,
    signal: deadline.signal,
    spawn(task) {
      const ticket: ToolSpawn = Object.freeze({ "~spawn": true });
      requests.tasks.set(ticket, checkSpawn(run, task, offered));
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
        assertShape(objectShape, source as unknown);
        return frozenCopy(source);
      });
    },
  };
}
