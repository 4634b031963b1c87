import { z } from "@hono/zod-openapi";
import type { Approval } from "@vellumai/plugin-api";
import type { ResolveOptions } from "@vellumai/runtime";
import { type Access, OPERATOR } from "./access.js";
import { defined } from "./defined.js";
import { answering, respondWithTurn } from "./respond.js";
import { type Routes, route } from "./route.js";
import { answer, approval, id, json, preview, startsTurn } from "./schemas.js";
import { checkFields } from "./trusted-fields.js";

const listed = approval.extend({ canAnswer: z.boolean(), preview: preview.optional() });

export const approvalRoutes: Routes = {
  listApprovals: route("GET /approvals", {
    query: {
      conversationId: id.optional(),
      approver: id.optional().describe("Also lists other users' calls that you may answer in this role."),
    },
    responses: { 200: json(z.object({ approvals: z.array(listed) }), "The pending ones, oldest first.") },
    async handle({ access, runtime, settings, query: { conversationId, approver } }) {
      const whose = approver ? { approver } : { userId: access.readableUser };
      const pending = await runtime.approvals.list(defined({ conversationId, ...whose }));
      const shown = pending.map(async (each) => {
        const canAnswer = await mayAnswer(access, each);
        if (!canAnswer && !access.sees(each)) return [];
        // It can quote the server's files.
        const preview = access.runsServer ? await settings.previewCall?.(each) : undefined;
        return { ...each, canAnswer, preview };
      });
      return { approvals: (await Promise.all(shown)).flat() };
    },
  }),

  answerApproval: route("POST /approvals/{id}", {
    ...startsTurn,
    body: json(answer, "An approval can be answered once."),
    async handle({ c, caller, access, runtime, streams, params: { id }, body }) {
      checkFields(access, body);
      const found = await runtime.approvals.get(id);
      // A user may take back what they asked of the server, or their next message would wait behind it.
      const isWithdrawal =
        found?.approver === OPERATOR && access.owns(found) && !body.approve && !body.remember;
      const isAllowed = isWithdrawal || (found !== null && (await mayAnswer(access, found)));
      const start = () => runtime.approvals.resolve(id, { by: caller.userId, ...body } as ResolveOptions);
      return respondWithTurn(c, streams, { ...answering(access, "approval", found, isAllowed), start });
    },
  }),
};

async function mayAnswer(access: Access, approval: Approval): Promise<boolean> {
  if (approval.approver === null) return access.owns(approval);
  if (approval.approver === OPERATOR && access.runsServer && access.owns(approval)) return true;
  return (await access.settings.canApprove?.(access.caller, approval)) === true;
}
