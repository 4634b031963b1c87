import { randomUUID } from "node:crypto";
import type { Host } from "@vellumai/plugin-api";
import type { Owner } from "../storage/owner-store.js";
import { keptOf } from "../storage/records.js";

/** Rejects if the text must not leave the machine at all. */
export type Redact = (text: string) => Promise<string>;

/** Gives an owner's text as a model would get it. An import, for one, has passed no hook yet. */
export function redactorFor(host: Host, tenantId: string | null, owner: Owner): Redact {
  const userId = "userId" in owner ? owner.userId : null;
  return async (text) => {
    const ids = { conversationId: "plugin:memory", turnId: randomUUID(), runId: randomUUID() };
    const { content } = await host.callModel({
      isDryRun: true,
      callSite: "embedding",
      messages: [{ role: "user", content: [{ type: "text", text }] }],
      scope: { ...ids, parentRunId: null, tenantId, userId, metadata: {}, context: {} },
    });
    return keptOf(text, content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n"));
  };
}
