// Recovers whatever its predecessor left, and then works until it is killed.
import { setTimeout as sleep } from "node:timers/promises";
import { createRuntime } from "../../runtime/dist/index.js";
import { ledger, onlyRecover, pause, random, round, store } from "./mortal.mjs";
import { note, shouldApprove, workload } from "./workload.mjs";

const runtime = await createRuntime({ ...workload(ledger, pause), store, limits: { leaseMs: 100 } });

async function answer(approval) {
  const approve = shouldApprove(approval);
  if (approve) note(ledger, { approving: approval.call.input.key });
  const turn = runtime.approvals.resolve(approval.id, { approve });
  await turn.accepted;
  note(ledger, { answered: approval.id, approve, conversationId: approval.conversationId });
  await turn.result;
}

async function finish(conversationId) {
  for (;;) {
    const code = await runtime.resume(conversationId).result.then(
      () => "ran",
      (error) =>
        /^(conversation_busy|nothing_to_resume)$/.test(error.code) ? error.code : Promise.reject(error),
    );
    if (code === "nothing_to_resume") return;
    const pending = await runtime.approvals.list({ conversationId });
    if (code === "conversation_busy") await sleep(10);
    else if (pending.length > 0) await answer(pending[Math.floor(random() * pending.length)]);
  }
}

async function converse(conversationId) {
  if (await runtime.conversations.get(conversationId)) await finish(conversationId);
  for (let count = 0; ; count++) {
    const prompt = `job ${round}.${conversationId}.${count}${random() < 0.7 ? " ask" : ""}`;
    const turn = runtime.send({ conversationId, prompt });
    note(ledger, { accepted: prompt, ...(await turn.accepted) });
    await turn.result;
    // Now and then the next message comes instead of an answer, and declines what is pending.
    if (random() < 0.85) await finish(conversationId);
  }
}

process.send("ready");
if (onlyRecover) {
  for (const { id } of await runtime.conversations.list()) await finish(id);
  await runtime.close();
  process.disconnect();
} else {
  process.on("disconnect", () => process.exit(1));
  await Promise.all(["a", "b"].map((name) => converse(`${name}${Math.floor(round / 10)}`)));
}
