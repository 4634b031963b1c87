import { setToken } from "./api.js";

/** Moves a token from the address into the tab's storage, and gives the conversation that the address names. */
export function readAddress(): string | null {
  const params = new URLSearchParams(location.hash.slice(1));
  const token = params.get("token");
  if (token) {
    setToken(token);
    params.delete("token");
    history.replaceState(null, "", `#${params}`);
  }
  return params.get("conversation");
}

/** An empty id opens a conversation that is still to be begun. */
export function open(conversation: string): void {
  location.hash = `${new URLSearchParams({ conversation })}`;
}
