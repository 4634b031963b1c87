import { z } from "@hono/zod-openapi";
import type { Suspension } from "@vellumai/plugin-api";
import { type SuspensionAnswer, suspensionForEndUser } from "@vellumai/runtime";
import { type Access, OPERATOR } from "./access.js";
import { defined } from "./defined.js";
import { Refusal } from "./refusals.js";
import { answering, respondWithTurn } from "./respond.js";
import { type Routes, route } from "./route.js";
import { id, json, resolution, startsTurn, suspension } from "./schemas.js";
import { checkFields } from "./trusted-fields.js";

const listed = suspension.extend({ canResolve: z.boolean() });

export const suspensionRoutes: Routes = {
  listSuspensions: route("GET /suspensions", {
    query: {
      conversationId: id.optional(),
      resolver: id.optional().describe("Also lists other users' calls that you may resolve in this role."),
    },
    responses: { 200: json(z.object({ suspensions: z.array(listed) }), "The open ones, oldest first.") },
    async handle({ caller, access, runtime, query: { conversationId, resolver } }) {
      const whose = resolver ? { resolver } : { userId: access.readableUser };
      const suspensions = [];
      for (const each of await runtime.suspensions.list(defined({ conversationId, ...whose }))) {
        const canResolve = await mayResolve(access, each);
        const shown = canResolve || caller.isOperator ? each : suspensionForEndUser(each);
        if (canResolve || access.sees(each)) suspensions.push({ ...shown, canResolve });
      }
      return { suspensions };
    },
  }),

  finishSignIn: route("GET /suspensions/callback", {
    description:
      "Where a browser returns from OAuth. Resolves the caller's suspension whose data has this `state`.",
    query: { state: id },
    responses: { 200: { description: "A line of text for the user." } },
    async handle({ c, caller, access, runtime }) {
      const { state, code, iss, error } = c.req.query();
      const open = await runtime.suspensions.list(defined({ userId: access.readableUser }));
      const found = open.find(({ data }) => Object(data).state === state);
      // Whoever was sent another's link must not sign that person in to their own account.
      if (!found || !(await mayResolve(access, found))) {
        throw new Refusal(404, "suspension_not_found", "You have no sign-in that waits for this link.");
      }
      const result = defined({ state, code, iss, error });
      await runtime.suspensions.resolve(found.id, { by: caller.userId, result } as SuspensionAnswer).accepted;
      return c.text("You can close this page, and go back to the conversation.");
    },
  }),

  resolveSuspension: route("POST /suspensions/{id}", {
    ...startsTurn,
    body: json(resolution, "Either `result` or `error`, once."),
    async handle({ c, caller, access, runtime, streams, params: { id }, body }) {
      checkFields(access, body);
      const found = await runtime.suspensions.get(id);
      const isAllowed = found !== null && (await mayResolve(access, found));
      const start = () => runtime.suspensions.resolve(id, { by: caller.userId, ...body } as SuspensionAnswer);
      return respondWithTurn(c, streams, { ...answering(access, "suspension", found, isAllowed), start });
    },
  }),

  cancelSuspension: route("POST /suspensions/{id}/cancel", {
    ...startsTurn,
    description: "Ends the call with an error, and lets its turn go on.",
    async handle({ c, access, runtime, streams, params: { id } }) {
      const found = await runtime.suspensions.get(id);
      // The conversation's owner may cancel any of its suspensions, as they may the whole turn.
      const isAllowed = found !== null && (access.owns(found) || (await mayResolve(access, found)));
      const start = () => runtime.suspensions.cancel(id);
      return respondWithTurn(c, streams, { ...answering(access, "suspension", found, isAllowed), start });
    },
  }),
};

async function mayResolve(access: Access, found: Suspension): Promise<boolean> {
  if (found.resolver === "user") return access.owns(found);
  if (found.resolver === OPERATOR && access.caller.isOperator === true && access.owns(found)) return true;
  return (await access.settings.canResolve?.(access.caller, found)) === true;
}
