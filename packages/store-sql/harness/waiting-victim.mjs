// Suspends calls, resolves them, sends notices and keeps a schedule, until it is killed.
import { setTimeout as sleep } from "node:timers/promises";
import { createRuntime } from "../../runtime/dist/index.js";
import { ledger, onlyRecover, pause, random, round, store } from "./mortal.mjs";
import { workload } from "./waiting.mjs";
import { note } from "./workload.mjs";

const options = workload(ledger, pause);
const [schedules] = options.plugins;
const runtime = await createRuntime({ ...options, store, limits: { leaseMs: 100 } });
const conversationIds = ["a", "b"];

async function resolveAll(conversationId) {
  for (const { id, data } of await runtime.suspensions.list({ conversationId })) {
    const turn = runtime.suspensions.resolve(id, { result: `R ${data}` });
    note(ledger, { resolved: data, ...(await turn.accepted) });
  }
}

async function converse(conversationId) {
  for (let count = 0; ; count++) {
    const key = `${round}.${conversationId}.${count}`;
    const at = Date.now() + Math.floor(random() * 600) - 100;
    note(ledger, { notice: key, at, ...(await runtime.notify(conversationId, key, { at }).accepted) });
    await runtime.send({ conversationId, prompt: `job ${key}${random() < 0.3 ? " sub" : ""}` }).result;
    // Otherwise the next message postpones the call.
    if (random() < 0.6) await resolveAll(conversationId).then(() => sleep(random() * 20));
  }
}

async function untilQuiet() {
  for (;;) {
    for (const id of conversationIds) await resolveAll(id);
    const open = await Promise.all([
      store.timers.due(Infinity, 1),
      ...conversationIds.map((id) => store.inbox.list(id)),
      runtime.conversations.list().then((all) => all.filter(({ status }) => status !== "idle")),
      runtime.suspensions.list(),
    ]);
    if (open.flat().length === 0) return;
    await sleep(50);
  }
}

if (onlyRecover) note(ledger, { recovering: Date.now() });
runtime.autoResume();
for (const id of conversationIds) {
  if (!(await runtime.conversations.get(id))) await runtime.conversations.create({ id });
  const schedule = { id: "tick", conversationId: id, cron: "* * * * * *", prompt: "Tick." };
  // Only if it is missing, since setting it again would mend a schedule that a kill had broken.
  const isSet = (await store.values.get("harness", id)) !== undefined;
  if (!isSet)
    await schedules.set(schedule).then(() => store.values.write("harness", [{ key: id, value: true }]));
}

process.send("ready");
if (onlyRecover) {
  for (const conversationId of conversationIds) {
    const since = Date.now();
    const hasMoved = async () => (await schedules.list({ conversationId }))[0].nextAt > since + 1_000;
    while (!(await hasMoved()) && Date.now() < since + 20_000)
      await resolveAll(conversationId).then(() => sleep(50));
    await schedules.remove({ conversationId, id: "tick" });
  }
  await untilQuiet();
  await runtime.close({ graceMs: 5_000 });
  process.disconnect();
} else {
  process.on("disconnect", () => process.exit(1));
  await Promise.all(conversationIds.map(converse));
}
