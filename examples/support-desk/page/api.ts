/** The address names the user and the ticket, so that a reload comes back to both. */
const params = new URLSearchParams(location.search);

export const userId = params.get("user") ?? "north-customer-1";
export const ticketId = params.get("ticket");
export const headers = { Authorization: `Bearer ${userId}` };

export function addressOf(ticket: string): string {
  return `?${new URLSearchParams({ user: userId, ticket })}`;
}

export async function api<Value>(path: string, method = "GET", body?: object): Promise<Value> {
  const response = await fetch(path, {
    method,
    headers: { ...headers, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).catch((cause) => Promise.reject(new Error("The desk cannot be reached. Please try again.", { cause })));
  const value = await response.json().catch(() => null);
  if (!response.ok) throw new Error(value?.error.message ?? response.statusText);
  return value;
}

export const get = <Value>(path: string): Promise<Value> => api(path);
