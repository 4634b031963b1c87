import { AsyncLocalStorage } from "node:async_hooks";

const current = new AsyncLocalStorage<string | null>();

/** The tenant for which the running hook, tool, instrument or listener was entered. */
export function currentTenant(): string | null {
  return current.getStore() ?? null;
}

/** A process that has no tenants never turns the storage on, and so pays nothing for it. */
export function forTenant<T>(tenantId: string | null, work: () => T): T {
  return currentTenant() === tenantId ? work() : current.run(tenantId, work);
}
