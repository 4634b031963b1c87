/** The tools of the stored conversations. `ran` collects the names of those that run. */
export function toolsFor(ran, overrides = {}) {
  const risks = { refund: "medium", ship: "low", research: "low" };
  return Object.entries(risks).map(([name, defaultRiskLevel]) => ({
    name,
    defaultRiskLevel,
    input_schema: { type: "object" },
    execute(...call) {
      ran.push(name);
      return overrides[name]?.(...call) ?? `${name} is done.`;
    },
  }));
}

/** An "always allow" holds for one directory, so all of the conversations name the same. */
export function optionsWith(tools, memory) {
  return { tools, workingDir: "/", defaults: { memory, workspace: false } };
}

/** All that an embedder can read of a store. */
export async function readAll(agent, memory, scope = {}) {
  const conversations = {};
  for (const { id, userId, metadata, status } of await agent.conversations.list()) {
    conversations[id] = {
      record: { userId, metadata, status },
      transcript: await agent.conversations.transcript(id),
      history: await agent.conversations.history(id),
      events: await agent.conversations.events(id),
    };
  }
  const memories = await memory.list("user-1", { limit: 1000, ...scope });
  return {
    conversations,
    approvals: await agent.approvals.list(),
    memories: memories.map(({ id, text, speaker, at }) => ({ id, text, speaker, at })),
  };
}
