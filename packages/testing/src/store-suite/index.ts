import type { Store } from "@vellumai/runtime";
import { approvalChecks } from "./approvals.js";
import { conversationChecks } from "./conversations.js";
import { deletionChecks } from "./deletion.js";
import { feedChecks } from "./feed.js";
import { handoverChecks } from "./handover.js";
import { inboxChecks } from "./inbox.js";
import { leaseChecks } from "./leases.js";
import { logChecks } from "./log.js";
import { metadataChecks } from "./metadata.js";
import type { Checks } from "./steps.js";
import { tenantChecks } from "./tenants.js";
import { valueChecks } from "./values.js";
import { waitingChecks } from "./waiting.js";

export interface StoreCheck {
  readonly name: string;
  /** Opens and closes the store, which must be new and empty. Rejects with an assertion error. */
  run(store: Store): Promise<void>;
}

/** What the runtime needs of any store. Make each check a test, in any runner. */
export const storeChecks: readonly StoreCheck[] = Object.entries({
  conversations: conversationChecks,
  leases: leaseChecks,
  log: logChecks,
  inbox: inboxChecks,
  handover: handoverChecks,
  metadata: metadataChecks,
  approvals: approvalChecks,
  waiting: waitingChecks,
  feed: feedChecks,
  values: valueChecks,
  deletion: deletionChecks,
}).flatMap(([group, checks]) => toStoreChecks(group, checks));

/** What it needs besides, of a store that has tenants. */
export const tenantStoreChecks: readonly StoreCheck[] = toStoreChecks("tenants", tenantChecks);

function toStoreChecks(group: string, checks: Checks): StoreCheck[] {
  return Object.entries(checks).map(([name, check]) => ({
    name: `${group}: ${name}`,
    async run(store) {
      await store.open();
      try {
        await check(store);
      } finally {
        await store.close();
      }
    },
  }));
}
