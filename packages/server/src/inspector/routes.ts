import type { Context, MiddlewareHandler } from "hono";
import { type Api, type Env, readFrom } from "../api/access.js";
import { Refusal } from "../api/refusals.js";
import type { Settings } from "../options.js";
import type { Recorder } from "../recorder/recorder.js";
import type { TurnTrace } from "../recorder/trace.js";

const TRACE_PATH = "/conversations/:id/turns/:turnId/trace";
const ENDINGS = ["turn_completed", "turn_failed"] as const;
const TRACED_EVENTS = ["model_call", "tool_call", "tool_result", "compacted", ...ENDINGS] as const;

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

  function asOperator<Value>(c: Context<Env>, id: string, read: () => Promise<Value>): Promise<Value> {
    if (!c.var.caller.isOperator) throw new Refusal(403, "operator_required", "Traces are for operators.");
    return readFrom(settings, c.var.caller, id, read);
  }

  // The transcript has no trace of a run that failed or was refused.
  api.get("/conversations/:id/failures", async (c) => {
    const { id } = c.req.param();
    const endings = await asOperator(c, id, () =>
      settings.runtime.conversations.events(id, { types: ENDINGS }),
    );
    return c.json({ events: endings.filter((event) => "error" in event || "refusal" in event) } as object);
  });

  api.get(TRACE_PATH, async (c) => {
    const { id, turnId } = c.req.param();
    const trace: TurnTrace = await asOperator(c, id, async () => ({
      keepsDiffs: traces.keepsDiffs,
      runs: await traces.runs(id, turnId),
      events: await settings.runtime.conversations.events(id, { turnId, types: TRACED_EVENTS }),
    }));
    return c.json(trace as object);
  });

  api.get(`${TRACE_PATH}/:runId/:step`, async (c) => {
    const { id, turnId, runId, step } = c.req.param();
    const detail = await asOperator(c, id, async () => {
      const isOfTurn = (await traces.runs(id, turnId)).some((run) => run.runId === runId);
      return isOfTurn ? traces.detail(runId, Number(step)) : undefined;
    });
    return c.json({ detail: detail ?? null } as object);
  });
}
