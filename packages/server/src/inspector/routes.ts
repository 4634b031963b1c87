import { encodeTape, type Recorder } from "@vellumai/plugin-tape";
import type { Hono, MiddlewareHandler } from "hono";
import type { Access, Env } from "../api/access.js";
import { noSuchConversation, Refusal } from "../api/refusals.js";
import { readTurnTrace } from "./turn-trace.js";

type Params = Record<"id" | "turnId" | "runId" | "step", string>;

const MILESTONES = ["turn_completed", "turn_failed", "compacted"] as const;

/** The page holds no data and needs no token. The routes that feed it are for operators. */
export function addInspectorRoutes(
  api: Hono<Env>,
  { traces }: Recorder,
  checkSite: MiddlewareHandler<Env>,
): void {
  api.get("/inspector/", checkSite, (c) => c.redirect("../inspector"));
  api.get("/inspector", checkSite, async (c) => {
    const { html, contentSecurityPolicy } = await import("#page");
    return c.html(html, 200, {
      "Content-Security-Policy": contentSecurityPolicy,
      "Referrer-Policy": "no-referrer",
    });
  });

  /** An id can be deleted and taken by someone else, so a read is checked again once it is done. */
  function add(
    method: string,
    path: string,
    read: (access: Access, params: Params) => Promise<object>,
  ): void {
    api.on(method, `/conversations/:id/${path}`, async (c) => {
      const { access } = c.var;
      if (!access.runsServer)
        throw new Refusal(403, "operator_required", "Traces are for operators with no tenant.");
      const { id, incarnation } = await access.reach(c.req.param("id"));
      const value = await read(access, c.req.param() as Params);
      if ((await access.find(id))?.incarnation !== incarnation) throw noSuchConversation();
      return c.json(value);
    });
  }

  // The transcript has no trace of a compaction, or of a run that failed, was refused or was stopped.
  add("GET", "milestones", async ({ runtime }, { id }) => {
    const events = await runtime.conversations.events(id, { types: MILESTONES });
    return {
      events: events.filter((event) => !("exitReason" in event) || event.exitReason !== "no_tool_calls"),
    };
  });

  add("GET", "turns/:turnId/tape", async ({ settings: { replay } }, { id, turnId }) => ({
    tape: encodeTape((replay && traces.tape(id, turnId)) ?? noTape()),
  }));

  add("POST", "turns/:turnId/replay", async ({ settings: { replay = noTape } }, { id, turnId }) => {
    // It fails when a plugin that is being edited does not load, which is the operator's to mend.
    const { text } = await replay(traces.tape(id, turnId) ?? noTape()).catch(({ message }: Error) => {
      throw new Refusal(422, "replay_failed", message);
    });
    return { text };
  });

  add("GET", "turns/:turnId/trace", (access, { id, turnId }) => readTurnTrace(access, traces, id, turnId));

  add("GET", "turns/:turnId/trace/:runId/:step", async ({ runtime }, { id, turnId, runId, step }) => {
    const starts = await runtime.conversations.events(id, { turnId, types: ["turn_started"] });
    const isOfTurn = starts.some((start) => start.runId === runId);
    return { detail: (isOfTurn && traces.detail(runId, Number(step))) || null };
  });
}

function noTape(): never {
  const message = "There is no tape of that turn. Only this process's latest are kept.";
  throw new Refusal(404, "turn_not_found", message);
}
