// What tenants cost: 50 conversations at once through createAgent's defaults on SQLite, with a model that takes no
// time. They are in no tenant, in one, or each in its own among many that have had a turn and gone idle.
//
//   node bench/tenants.mjs [tenants] [rounds]
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createAgent } from "../packages/agent/dist/index.js";
import { cpuNow, heapNow, median, rounded, times } from "./measure.mjs";

const [ACTIVE, STEPS, IDLE_MS] = [50, 5, 2000];
const [COUNT = 10_000, ROUNDS = 40] = process.argv.slice(2, 4).map(Number);
const ARRANGEMENTS = {
  "no tenant": () => null,
  "one tenant": () => "only",
  [`${COUNT} tenants`]: (n) => `tenant-${n}`,
};

const model = {
  name: "mock",
  model: "mock",
  async sendMessage(messages, { onEvent, systemPrompt }) {
    assert.match(systemPrompt, /Branded/);
    const isDone = messages.length % (2 * STEPS) === 2 * STEPS - 1 || messages[0].content[0].text === "Once.";
    for (let sent = 0; sent < 150; sent++) onEvent({ type: "text_delta", text: "word " });
    const call = isDone ? [] : [{ type: "tool_use", id: "", name: "look", input: {} }];
    return {
      content: [{ type: "text", text: "word ".repeat(150) }, ...call],
      model: "mock",
      stopReason: null,
      usage: {},
    };
  },
};

async function measure(tenantOf) {
  const folder = mkdtempSync(join(tmpdir(), "tenants-bench-"));
  let running = 0;
  const brand = () => ({
    name: "brand",
    hooks: {
      init: () => void running++,
      shutdown: () => void running--,
      "pre-model-call": () => ({ systemPrompt: "Branded" }),
    },
  });
  const agent = await createAgent({
    model,
    store: join(folder, "agent.db"),
    tools: [
      {
        name: "look",
        input_schema: { type: "object" },
        defaultRiskLevel: "low",
        execute: () => "line\n".repeat(400),
      },
    ],
    ...(tenantOf(0) ? { tenantPlugins: () => [brand()] } : { plugins: [brand()] }),
    maxInputTokens: 1e7,
    limits: { tenantIdleMs: IDLE_MS },
  });
  const turn = async (n, conversationId, prompt) => {
    const to = tenantOf(n) ? agent.tenant(tenantOf(n)) : agent;
    assert.equal(
      (await to.send({ conversationId, userId: `u${n}`, prompt }).result).exitReason,
      "no_tool_calls",
    );
  };

  // Every arrangement stores as many conversations, so the heap differs only by what idle tenants keep.
  for (let first = 0; first < COUNT; first += ACTIVE) {
    await Promise.all(times(ACTIVE, (n) => turn(first + n, randomUUID(), "Once.")));
  }
  await sleep(2 * IDLE_MS);
  process.send({ heapMB: rounded(heapNow() / 1e6), pluginsRunningWhenIdle: running });
  process.on("message", async () => {
    const ids = times(ACTIVE, () => randomUUID());
    const began = cpuNow();
    for (const prompt of ["Go.", "Again."]) await Promise.all(times(ACTIVE, (n) => turn(n, ids[n], prompt)));
    process.send((cpuNow() - began) / (2 * ACTIVE * STEPS));
  });
  await once(process, "disconnect");
  await agent.close();
  rmSync(folder, { recursive: true });
}

if (process.send) {
  await measure(ARRANGEMENTS[process.argv[4]]);
} else {
  const sides = [];
  for (const name of Object.keys(ARRANGEMENTS)) {
    const child = fork(new URL(import.meta.url), [COUNT, ROUNDS, name], { execArgv: ["--expose-gc"] });
    sides.push({ name, child, idle: (await once(child, "message"))[0], costs: [] });
  }
  // They take turns, so that a busy machine slows them all alike.
  for (let round = 0; round < ROUNDS; round++) {
    for (const { child, costs } of sides) {
      child.send(round);
      costs.push((await once(child, "message"))[0]);
    }
  }
  console.table(
    sides.map(({ name, idle, costs }) => ({ name, "CPU µs a step": rounded(median(costs)), ...idle })),
  );
  for (const { child } of sides) child.disconnect();
}
