import { AgentError } from "../errors/errors.js";
import type { Store } from "./store.js";

/** A tenant's part of the whole store; the whole, for no tenant. */
export function storeOf(whole: Store, tenantId: string | null = null): Store {
  if (tenantId === null) return whole;
  if (whole.tenant) return whole.tenant(tenantId);
  throw new AgentError("invalid_config", "This store cannot keep tenants apart: it has no `tenant` method.");
}
