import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { createMemoryIndex } from "../../packages/plugin-memory/dist/index.js";
import { childrenCpuNow, cpuNow } from "../measure.mjs";
import { seeded } from "./random.mjs";
import { startRuntime } from "./runtime.mjs";

const SIZE = 100_000;
const DAY_MS = 86_400_000;
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** The dialogues over and over, which makes every word's postings longer than new text would. */
function repeated(conversations) {
  const turns = conversations.flatMap(({ id, turns }) => turns.map((turn) => ({ ...turn, source: id })));
  return Array.from({ length: SIZE }, (_, i) => {
    const { speaker, text, at, source, conversationId } = turns[i % turns.length];
    const round = Math.floor(i / turns.length);
    return {
      id: `m${i}`,
      speaker,
      text,
      at: at - round * 30 * DAY_MS,
      conversationId: `${round}-${source}-${conversationId}`,
    };
  });
}

function reportSearch(memories, questions) {
  const index = createMemoryIndex();
  for (const memory of memories) index.add(memory);
  const long = Array.from({ length: 200 }, (_, i) =>
    memories
      .slice(i * 13, i * 13 + 30)
      .flatMap(({ text }) => text.split(" "))
      .slice(0, 200)
      .join(" "),
  );
  for (const [name, queries] of Object.entries({ questions, "200-word prompts": long })) {
    const times = queries.map((query) => {
      const [start, before] = [performance.now(), process.cpuUsage()];
      index.search(query, { limit: 10 });
      const { user, system } = process.cpuUsage(before);
      return { ms: performance.now() - start, cpuMs: (user + system) / 1_000 };
    });
    const [ms, cpuMs] = ["ms", "cpuMs"].map((key) =>
      quantile(
        times.map((time) => time[key]),
        0.95,
      ).toFixed(1),
    );
    console.log(`Search p95, ${name}: ${ms} ms (${cpuMs} ms of CPU)`);
  }
}

/** Puts finished turns straight into the feed: running 50,000 would only take longer. */
async function storeAsTurns(store, userId, memories) {
  const groups = new Map();
  for (const memory of memories) {
    groups.set(memory.conversationId, [...(groups.get(memory.conversationId) ?? []), memory]);
  }
  for (const [id, group] of groups) {
    await store.conversations.create({ id, incarnation: id, userId, metadata: {}, parentId: null }, []);
    const { lease } = await store.leases.acquire(id, 60_000);
    const fixed = {
      type: "turn",
      conversationId: id,
      userId,
      metadata: {},
      isHidden: false,
      callSite: "mainAgent",
    };
    const ending = { model: "instant", profile: "main", exitReason: "no_tool_calls" };
    const feed = group.flatMap(({ text, at }, i) =>
      i % 2
        ? []
        : {
            ...fixed,
            ...ending,
            turnId: crypto.randomUUID(),
            at,
            userText: text,
            assistantText: group[i + 1]?.text ?? "",
          },
    );
    await store.log.append(lease, { entries: [], status: "idle", turnId: null, checkpointSeq: 0, feed });
  }
}

async function reportRestart(path, memories, prompt) {
  const { runtime, plugin, store } = await startRuntime(path);
  const start = performance.now();
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  await setTimeout(10);
  const { imported } = await plugin.import("imports", memories);
  const seconds = ((performance.now() - start) / 1_000).toFixed(1);
  await setTimeout(10);
  stalls.disable();
  console.log(`Import of ${imported}: ${seconds} s; longest stall ${(stalls.max / 1e6).toFixed(0)} ms`);
  await storeAsTurns(store, "turns", memories);
  // Archiving runs in the background; it is over once it has claimed the last conversation.
  await plugin.list("turns", { limit: 1 });
  const conversations = new Set(memories.map(({ conversationId }) => conversationId)).size;
  while ((await store.values.scan("memory", { prefix: "owner/" })).length < conversations) {
    await setTimeout(500);
  }
  await runtime.close();
  const script = fileURLToPath(new URL("./restart.mjs", import.meta.url));
  for (const userId of ["imports", "turns"]) {
    const runs = [0, 1, 2, 3, 4].map(() =>
      JSON.parse(execFileSync(process.execPath, [script, path, userId, prompt])),
    );
    if (!runs.every(({ recalled }) => recalled)) throw new Error("The first turn recalled nothing.");
    const [ms, cpuMs] = ["ms", "cpuMs"].map((key) =>
      quantile(
        runs.map((run) => run[key]),
        0.5,
      ).toFixed(0),
    );
    console.log(`First turn after a restart, from ${userId}: ${ms} ms (${cpuMs} ms of CPU on all threads)`);
  }
}

/** Each text is two sentences of the dialogues, drawn at random, so that hardly any two vectors are the same. */
function recombined(memories) {
  const sentences = [...new Set(memories.flatMap(({ text }) => text.split(/(?<=[.!?]) /)))];
  const { pick } = seeded("sentences");
  return memories.map((memory) => ({ ...memory, text: `${pick(sentences)} ${pick(sentences)}` }));
}

/** The model's process is counted too. */
async function reportMeaning(path, memories, questions, options) {
  const cpuMs = () => (cpuNow() + childrenCpuNow()) / 1_000;
  const first = await startRuntime(path, { options });
  const start = cpuMs();
  const { unembedded } = await first.plugin.import("u", recombined(memories));
  if (unembedded) throw new Error("The embedder failed.");
  console.log(`Import with vectors: ${((cpuMs() - start) / memories.length).toFixed(1)} ms of CPU a memory`);
  await first.runtime.close();
  await setTimeout(1_000);
  const { runtime, plugin } = await startRuntime(path, { options });
  const times = [];
  for (const question of questions) {
    const before = cpuMs();
    await plugin.search("u", question);
    times.push(cpuMs() - before);
  }
  await runtime.close();
  console.log(
    `By meaning: search p95 ${quantile(times, 0.95).toFixed(1)} ms of CPU, ` +
      `and ${times[0].toFixed(0)} for the first after a restart`,
  );
}

async function reportTurns(folder, memories) {
  for (const withMemory of [false, true]) {
    let next = 0;
    const text = () => `${memories[next++].text} #${next}`;
    const { runtime } = await startRuntime(join(folder, `turns-${withMemory}.db`), {
      withMemory,
      reply: text,
    });
    const costs = [];
    for (let stretch = 0; stretch < 5; stretch++) {
      const before = process.cpuUsage();
      for (let i = 0; i < 1_000; i++) {
        await runtime.send({ userId: "u", conversationId: "long", prompt: text() }).result;
      }
      const { user, system } = process.cpuUsage(before);
      costs.push(((user + system) / 1_000).toFixed(0));
    }
    await runtime.close();
    console.log(
      `CPU µs a turn, by thousands of one conversation, ${withMemory ? "with" : "without"} memory: ${costs.join(", ")}`,
    );
  }
}

export async function reportSpeed(conversations, options) {
  const memories = repeated(conversations);
  const questions = conversations.flatMap(({ questions }) => questions.map(({ question }) => question));
  const folder = mkdtempSync(join(tmpdir(), "memory-bench-"));
  try {
    console.log(`At ${SIZE} memories:`);
    if (options.embedder)
      return await reportMeaning(join(folder, "meaning.db"), memories, questions, options);
    reportSearch(memories, questions);
    await reportRestart(join(folder, "restart.db"), memories, questions[0]);
    await reportTurns(folder, memories);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
