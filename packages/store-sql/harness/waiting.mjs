// Suspended calls, notices and a schedule, and an audit of them, for the crash test.
import { schedule } from "../../plugin-schedule/dist/index.js";
import { requestProblems, scriptedProvider, toolCall } from "../../testing/dist/index.js";
import { note, readLedger } from "./workload.mjs";

/** Runtime options. The prompt "job NAME" has a tool suspend, within a subagent if "sub" follows. */
export function workload(ledger, pause) {
  const tool = (name, execute) => ({ name, input_schema: { type: "object" }, execute });
  const provider = scriptedProvider(async ({ messages, tools }) => {
    provider.requests.length = 0;
    for (const invalid of requestProblems(messages, tools)) note(ledger, { invalid });
    await pause();
    const { text, content } = messages.at(-1).content.at(-1);
    const [word, key, sub] = text?.split(" ") ?? [];
    return word === "job" ? toolCall(sub ? "delegate" : "export", { key }) : `Saw ${content ?? "it"}`;
  });
  return {
    profiles: { main: { provider } },
    tools: [
      tool("delegate", ({ key }, ctx) => ctx.spawn({ prompt: `job ${key}` })),
      tool("export", async ({ key }, ctx) => {
        note(ledger, { ran: key });
        await pause();
        return ctx.suspend({ data: key });
      }),
    ],
    plugins: [
      schedule({ minIntervalMs: 1_000 }),
      { name: "slow", hooks: { "post-tool-use": () => pause() } },
    ],
  };
}

/** Compares the ledger with the store, once all work is done. Gives what is wrong, and some counts. */
export async function audit(ledger, runtime) {
  const facts = readLedger(ledger);
  const problems = facts.flatMap(({ invalid }) => (invalid ? `Invalid request: ${invalid}` : []));
  const check = (holds, problem) => holds || problems.push(problem);
  const all = (name) => facts.filter((fact) => name in fact);
  const counts = { results: 0, postponed: 0, notices: 0, occurrences: 0, endedAfterThreeDeaths: 0 };

  const ran = all("ran").map((fact) => fact.ran);
  check(new Set(ran).size === ran.length, "A tool started twice");
  for (const { id, status } of await runtime.conversations.list()) {
    check(status === "idle", `${id} is still ${status}`);
    const children = await runtime.conversations.list({ parentId: id });
    const logs = await Promise.all(
      [{ id }, ...children].map((each) => runtime.conversations.events(each.id)),
    );
    const events = logs.flat();
    const poisoned = events
      .filter(({ error }) => error?.code === "turn_poisoned")
      .map(({ turnId }) => turnId);
    counts.endedAfterThreeDeaths += poisoned.length;
    counts.postponed += events.filter(({ outcome }) => outcome === "postponed").length;

    for (const { resolved, turnId } of all("resolved").filter((fact) => fact.conversationId === id)) {
      const results = events.filter(
        ({ name, result }) => name === "export" && result?.content === `R ${resolved}`,
      );
      counts.results++;
      check(results.length === 1 || poisoned.includes(turnId), `${resolved} has ${results.length} results`);
    }

    const notices = logs[0].filter(({ isHidden }) => isHidden);
    const textOf = ({ message }) => message.content[0].text;
    for (const { notice, at } of all("notice").filter((fact) => fact.conversationId === id)) {
      const copies = notices.filter((each) => textOf(each).includes(`\n${notice}\n`));
      counts.notices++;
      check(copies.length === 1, `${notice} came ${copies.length} times`);
      check(!(copies[0]?.at < at), `${notice} came early`);
    }

    const occurrences = notices.filter((each) => textOf(each).includes("fell due"));
    counts.occurrences += occurrences.length;
    check(new Set(occurrences.map(textOf)).size === occurrences.length, `${id} had an occurrence twice`);
    const recovery = all("recovering")[0].recovering;
    check(
      occurrences.some(({ at }) => at >= recovery),
      `The schedule of ${id} had stopped`,
    );
  }
  return { problems, counts };
}
