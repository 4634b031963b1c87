import { z } from "@hono/zod-openapi";
import type { Approval } from "@vellumai/plugin-api";
import type { ResolveOptions } from "@vellumai/runtime";
import type { Streams } from "../events/streams.js";
import type { Caller, Settings } from "../options.js";
import { type Api, checkFields, defined, OPERATOR, owns, readableUser, runsServer, sees } from "./access.js";
import { answering, respondWithTurn } from "./respond.js";
import { answer, approval, id, json, preview, refusals, turnResponses, waitQuery } from "./schemas.js";

async function canAnswer(settings: Settings, caller: Caller, approval: Approval): Promise<boolean> {
  if (approval.approver === null) return owns(caller, approval);
  if (approval.approver === OPERATOR && runsServer(caller) && owns(caller, approval)) return true;
  return (await settings.canApprove?.(caller, approval)) === true;
}

export function addApprovalRoutes(api: Api, settings: Settings, streams: Streams): void {
  api.openapi(
    {
      method: "get",
      path: "/approvals",
      operationId: "listApprovals",
      request: {
        query: z.object({
          conversationId: id.optional(),
          approver: id.optional().describe("Also lists other users' calls that you may answer in this role."),
        }),
      },
      responses: {
        200: json(
          z.object({
            approvals: z.array(approval.extend({ canAnswer: z.boolean(), preview: preview.optional() })),
          }),
          "The pending ones, oldest first.",
        ),
        ...refusals,
      },
    },
    async (c) => {
      const { caller } = c.var;
      const { conversationId, approver } = c.req.valid("query");
      const pending = await c.var.runtime.approvals.list(
        defined({ conversationId, ...(approver ? { approver } : { userId: readableUser(caller) }) }),
      );
      const judged = await Promise.all(
        pending.map(async (each) => ({ ...each, canAnswer: await canAnswer(settings, caller, each) })),
      );
      const shown = judged
        .filter((each) => each.canAnswer || sees(caller, each))
        .map(async (each) => ({
          ...each,
          // It can quote the server's files.
          preview: runsServer(caller) ? await settings.previewCall?.(each) : undefined,
        }));
      return c.json({ approvals: await Promise.all(shown) }, 200);
    },
  );

  api.openapi(
    {
      method: "post",
      path: "/approvals/{id}",
      operationId: "answerApproval",
      request: {
        params: z.object({ id }),
        query: waitQuery,
        body: { ...json(answer, "An approval can be answered once."), required: true },
      },
      responses: turnResponses,
    },
    async (c) => {
      const { caller } = c.var;
      const { approvals } = c.var.runtime;
      const body = c.req.valid("json");
      checkFields(settings, caller, body);
      const { id } = c.req.valid("param");
      const found = await approvals.get(id);
      // A user may take back what they asked of the server, or their next message would wait behind it.
      const isWithdrawal =
        found?.approver === OPERATOR && owns(caller, found) && !body.approve && !body.remember;
      const isAllowed = isWithdrawal || (found !== null && (await canAnswer(settings, caller, found)));
      const start = () => approvals.resolve(id, { by: caller.userId, ...body } as ResolveOptions);
      const request = answering(caller, "approval", found, isAllowed);
      return respondWithTurn(c, settings, streams, { ...request, start });
    },
  );
}
