// Turns with side effects and approvals, and an audit of them, for the crash and chaos tests.
// Each process notes what it does in a ledger file, which outlives it.
import { appendFileSync, readFileSync } from "node:fs";
import { requestProblems, scriptedProvider, toolCall } from "../../testing/dist/index.js";

export function seededRandom(seed) {
  let state = (seed * 2_654_435_761) % 2_147_483_647 || 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** The leading line break keeps a note apart from one that a kill cut short. */
export function note(ledger, fact) {
  appendFileSync(ledger, `\n${JSON.stringify(fact)};`);
}

export function readLedger(ledger) {
  const lines = readFileSync(ledger, "utf8").split("\n");
  return lines.filter((line) => line.endsWith("};")).map((line) => JSON.parse(line.slice(0, -1)));
}

/** Each turn asks for two approvals, and the second is always declined. */
export const shouldApprove = (approval) => approval.call.input.key.endsWith("/allowed");

/**
 * Runtime options. A prompt is "job NAME", with " ask" if the turn is to need approvals. `pause` is awaited
 * wherever the real thing would take time.
 */
export function workload(ledger, pause) {
  const tool = (name, idempotent) => ({
    name,
    description: name,
    idempotent,
    input_schema: { type: "object", properties: { key: { type: "string" } }, required: ["key"] },
    async execute({ key }) {
      await pause();
      note(ledger, { ran: name, key });
      await pause();
      return "done";
    },
  });
  const script = scriptedProvider(async ({ messages }) => {
    script.requests.length = 0;
    await pause();
    return replyTo(messages);
  });
  const provider = {
    ...script,
    sendMessage(messages, options) {
      for (const invalid of requestProblems(messages, options.tools)) note(ledger, { invalid });
      return script.sendMessage(messages, options);
    },
  };
  const gate = async (ctx) => {
    await pause();
    if (ctx.call.name === "wire" && !ctx.approval) {
      ctx.decision = { type: "defer", reason: "It moves money." };
    }
  };
  return {
    profiles: { main: { provider } },
    tools: [tool("charge", false), tool("wire", false), tool("look", true)],
    plugins: [{ name: "gate", hooks: { "pre-tool-use": gate, "post-tool-use": () => pause() } }],
  };
}

function promptIn(message) {
  const isPrompt = (block) => block.type === "text" && block.text.startsWith("job ");
  return message.role === "user" ? message.content.findLast(isPrompt)?.text : undefined;
}

function replyTo(messages) {
  const start = messages.findLastIndex(promptIn);
  const [, job, ask] = promptIn(messages[start]).split(" ");
  const call = (name, suffix) => toolCall(name, { key: `${job}/${suffix}` });
  const wires = ask ? [call("wire", "allowed"), call("wire", "refused")] : [];
  const replies = [[call("charge", "first"), call("look", "first"), ...wires], [call("charge", "second")]];
  return (
    replies[messages.slice(start).filter(({ role }) => role === "assistant").length] ?? `Finished ${job}.`
  );
}

/** Compares the ledger with the store, once all work is done. Gives what is wrong, and some counts. */
export async function audit(ledger, runtime) {
  const facts = readLedger(ledger);
  const problems = facts.flatMap(({ invalid }) => (invalid ? `Invalid request: ${invalid}` : []));
  const check = (holds, problem) => holds || problems.push(problem);

  const runs = new Map();
  const approved = new Set();
  for (const { ran, key, approving } of facts) {
    if (approving) approved.add(approving);
    if (!ran) continue;
    const count = (runs.get(`${ran} ${key}`) ?? 0) + 1;
    runs.set(`${ran} ${key}`, count);
    check(count === 1 || ran === "look", `${ran} ran twice for ${key}`);
    check(ran !== "wire" || approved.has(key), `wire ran without approval for ${key}`);
  }

  const counts = {
    accepted: 0,
    answers: 0,
    toolRuns: runs.size,
    resumedAfterCrash: 0,
    mayHaveRun: 0,
    endedAfterThreeDeaths: 0,
  };
  for (const { id, status } of await runtime.conversations.list()) {
    check(status === "idle", `${id} is still ${status}`);
    const events = await runtime.conversations.events(id);
    const mine = facts.filter(({ conversationId }) => conversationId === id);
    auditTurns(events, mine, check, counts);
    auditCalls(events, runs, check, counts);
  }
  const accepted = facts.filter((fact) => fact.accepted).length;
  check(counts.accepted === accepted, `${accepted - counts.accepted} messages have no conversation`);
  return { problems, counts };
}

function auditTurns(events, facts, check, counts) {
  const prompts = events.filter(({ type, message }) => type === "message" && promptIn(message));
  let previous = -1;
  for (const { accepted, turnId } of facts.filter((fact) => fact.accepted)) {
    counts.accepted++;
    const copies = prompts.filter(({ message }) => promptIn(message) === accepted);
    const ends = events.filter(
      (event) => event.turnId === turnId && /^turn_(completed|failed)$/.test(event.type),
    );
    // `resume` continues a turn that was ended for its crashes, which then has another end.
    const isPoisoned = (end) => end?.error?.code === "turn_poisoned";
    const finals = ends
      .filter((end) => !isPoisoned(end) || end === ends.at(-1))
      .map(({ exitReason }) => exitReason)
      .filter((reason) => reason !== "awaiting_approval");
    check(copies.length === 1, `"${accepted}" is in the log ${copies.length} times`);
    // By chance, a turn may be running at three of the kills, which rightly ends it.
    const deaths =
      events.filter((event) => event.turnId === turnId && event.type === "turn_started").length -
      (ends.length - 1);
    const isCondemned = finals.length === 1 && isPoisoned(ends.at(-1));
    if (ends.some(isPoisoned)) {
      counts.endedAfterThreeDeaths++;
      check(deaths >= 3, `"${accepted}" was ended after only ${deaths} deaths`);
    }
    check(
      isCondemned || /^(no_tool_calls|checkpoint_handoff)$/.test(finals.join()),
      `"${accepted}" ended as [${finals}]`,
    );
    check(!(copies[0]?.seq < previous), `"${accepted}" began before an earlier turn had ended`);
    previous = ends.at(-1)?.seq;
  }
  for (const { answered, approve } of facts.filter((fact) => fact.answered)) {
    counts.answers++;
    const logged = events.filter(({ approvalId }) => approvalId === answered);
    check(logged.length === 1 && logged[0].approve === approve, `The answer to ${answered} was not kept`);
  }
  let isOpen = false;
  for (const { type } of events.filter(({ type }) => type.startsWith("turn_"))) {
    if (isOpen && type === "turn_started") counts.resumedAfterCrash++;
    isOpen = type === "turn_started";
  }
}

function auditCalls(events, runs, check, counts) {
  const blocks = events.flatMap(({ type, message }) => (type === "message" ? message.content : []));
  for (const { id, name, input } of blocks.filter(({ type }) => type === "tool_use")) {
    const label = `${name} ${input.key}`;
    const results = events.filter(({ result }) => result?.tool_use_id === id);
    check(results.length === 1, `${label} has ${results.length} results`);
    const isUnsure = /may have run/.test(results[0]?.result.content);
    if (isUnsure) counts.mayHaveRun++;
    else check(runs.has(label) === (results[0]?.outcome === "success"), `The result of ${label} is untrue`);
  }
}
