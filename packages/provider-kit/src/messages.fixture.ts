const message = (role, blocks) => ({
  role,
  content: blocks.map((block) => (typeof block === "string" ? { type: "text", text: block } : block)),
});
export const user = (...blocks) => message("user", blocks);
export const assistant = (...blocks) => message("assistant", blocks);
export const call = (id) => ({ type: "tool_use", id, name: "look", input: {} });
export const result = (id, fields) => ({ type: "tool_result", tool_use_id: id, content: "seen", ...fields });

/** Calls a provider as the runtime would. */
export function caller(provider) {
  const events = [];
  const send = (messages = [user("hi")], call = {}) =>
    provider.sendMessage(messages, {
      systemPrompt: null,
      tools: [],
      settings: {},
      signal: new AbortController().signal,
      onEvent: (event) => events.push(event),
      ...call,
    });
  return { events, send };
}
