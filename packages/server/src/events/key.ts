/** For maps that serve every tenant, since two tenants can have a conversation or a user with one id. */
export function keyIn(tenantId: string | null | undefined, id: string): string {
  return tenantId ? `${tenantId.length}:${tenantId}${id}` : `:${id}`;
}
