import type { Context, MiddlewareHandler } from "hono";
import { type Api, type Env, isSame, reach, runsServer } from "../api/access.js";
import { noSuchConversation, Refusal } from "../api/refusals.js";
import type { Settings } from "../options.js";
import type { Recorder } from "../recorder.js";
import { readTurnTrace } from "./turn-trace.js";

const TURN_PATH = "/conversations/:id/turns/:turnId";
const TRACE_PATH = `${TURN_PATH}/trace` as const;
const MILESTONES = ["turn_completed", "turn_failed", "compacted"] as const;

/** The page holds no data and needs no token. The routes that feed it are for operators. */
export function addInspectorRoutes(
  api: Api,
  settings: Settings,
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

  // The transcript has no trace of a compaction, or of a run that failed, was refused or was stopped.
  api.get("/conversations/:id/milestones", async (c) => {
    const { id } = c.req.param();
    const events = await asOperator(c, id, () =>
      c.var.runtime.conversations.events(id, { types: MILESTONES }),
    );
    return c.json({
      events: events.filter((event) => !("exitReason" in event) || event.exitReason !== "no_tool_calls"),
    } as object);
  });

  api.get(`${TURN_PATH}/tape`, async (c) => {
    const { id, turnId } = c.req.param();
    const tape = await asOperator(c, id, async () => settings.tapes?.tape(id, turnId));
    return c.json({ tape: tape ?? noTape() });
  });

  api.post(`${TURN_PATH}/replay`, async (c) => {
    const { id, turnId } = c.req.param();
    // It fails when a plugin that is being edited does not load, which is the operator's to mend.
    const failed = ({ message }: Error): never => {
      throw new Refusal(422, "replay_failed", message);
    };
    const replay = await asOperator(c, id, async () => settings.tapes?.replay(id, turnId).catch(failed));
    return c.json(replay ?? noTape());
  });

  api.get(TRACE_PATH, async (c) => {
    const { id, turnId } = c.req.param();
    const trace = await asOperator(c, id, () =>
      readTurnTrace({ runtime: c.var.runtime, tapes: settings.tapes }, traces, id, turnId),
    );
    return c.json(trace as object);
  });

  api.get(`${TRACE_PATH}/:runId/:step`, async (c) => {
    const { id, turnId, runId, step } = c.req.param();
    const detail = await asOperator(c, id, async () => {
      const starts = await c.var.runtime.conversations.events(id, { turnId, types: ["turn_started"] });
      const isOfTurn = starts.some((start) => start.runId === runId);
      return isOfTurn ? traces.detail(runId, Number(step)) : undefined;
    });
    return c.json({ detail: detail ?? null } as object);
  });
}

/** An id can be deleted and taken by someone else, so a read is checked again once it is done. */
async function asOperator<Value>(c: Context<Env>, id: string, read: () => Promise<Value>): Promise<Value> {
  if (!runsServer(c.var.caller))
    throw new Refusal(403, "operator_required", "Traces are for operators with no tenant.");
  const before = await reach(c, id);
  const value = await read();
  if (!isSame(before, await c.var.runtime.conversations.get(id))) throw noSuchConversation();
  return value;
}

function noTape(): never {
  throw new Refusal(
    404,
    "turn_not_found",
    "There is no tape of that turn. Only this process's latest are kept.",
  );
}
