// How many live conversations one core carries, through an HTTP server, before text is 100 ms late at p99.
//
//   node bench/capacity.mjs [--only ours-sqlite,pi] [--sizes 50,100,200] [--project DIR]
//
// The contender and its plugins' processes share core 0. The model and the users share this process, on core 1,
// and so one clock. It needs Linux and taskset.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { resolve } from "node:path";
import { createHistogram } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createParser } from "eventsource-parser";
import { cpuNow } from "./measure.mjs";
import { CONTENDERS, chosen, startContender } from "./stack/contenders.mjs";
import { startModel } from "./stack/model.mjs";
import { HELD_LENGTH } from "./stack/ours.mjs";
import { CELLS, MODELS, NEW_TURN, promptOf } from "./stack/workload.mjs";

const [LATE_MS, PACE_MS] = [100, 10];
/** New users arrive evenly over the length of a turn, so that turns do not begin together. */
const [ARRIVAL_MS, SAMPLE_MS] = [7_500, 30_000];

const { values } = parseArgs({
  options: {
    only: { type: "string" },
    sizes: { type: "string", default: "10,25,50,75,100,150,200,250,300,400,500,600,800" },
    project: { type: "string", default: fileURLToPath(new URL("..", import.meta.url)) },
  },
});

/**
 * Sends turn after turn. A word is late by the time from the model's writing it to the user's reading it, plus
 * the time that the model had to wait for that reply's request, after the prompt or the reply before. Where a
 * redactor asks to hold `heldLength` characters back, a word's time starts when it no longer does.
 */
class User {
  #unread = [];
  #written = 0;
  #read = 0;
  #idleSince = 0;

  constructor(index, lateness, heldLength) {
    this.index = index;
    this.heldLength = heldLength;
    this.lateness = lateness;
  }

  /** How late the oldest word is that has yet to come, so that a server which sends nothing cannot pass. */
  get overdueMs() {
    return performance.now() - (this.#unread[0]?.dueAt ?? this.#idleSince ?? performance.now());
  }

  onRequest() {
    const waitedMs = performance.now() - this.#idleSince;
    this.#idleSince = undefined;
    const held = [];
    const release = (upTo) => {
      while (held[0] <= upTo) this.#unread.push({ end: held.shift(), dueAt: performance.now() - waitedMs });
    };
    return {
      word: ({ length }) => {
        this.#written += length;
        held.push(this.#written);
        release(this.#written - this.heldLength);
      },
      end: () => {
        release(this.#written);
        this.#idleSince = performance.now();
      },
    };
  }

  async talk(url, agent) {
    const headers = {
      "x-user": `u${this.index}`,
      "content-type": "application/json",
      accept: "text/event-stream",
    };
    for (let turn = 0; ; turn++) {
      this.#idleSince = performance.now();
      const sent = request(`${url}/conversations/c${this.index}/messages`, {
        method: "POST",
        headers,
        agent,
      });
      const [response] = await once(
        sent.end(JSON.stringify({ prompt: promptOf(this.index, turn) })),
        "response",
      );
      assert.equal(response.statusCode, 200);
      const parser = createParser({ onEvent: ({ data }) => this.#hear(JSON.parse(data)) });
      await once(response.setEncoding("utf8").on("data", parser.feed), "end");
      assert(this.#read > 0 && this.#read === this.#written, "Every word came once.");
    }
  }

  #hear({ type, text }) {
    if (type !== "text_delta") return;
    this.#read += text.length;
    const now = performance.now();
    while (this.#unread[0]?.end <= this.#read)
      this.lateness.record(Math.ceil(now - this.#unread.shift().dueAt));
  }
}

async function climb(name) {
  const users = [];
  const lateness = createHistogram();
  const agent = new Agent({ keepAlive: true });
  const userOf = (body) => {
    const at = body.lastIndexOf(NEW_TURN) + NEW_TURN.length;
    return users[Number.parseInt(body.toString("latin1", at, at + 8), 10)];
  };
  const model = await startModel({
    protocol: "messages",
    paceMs: PACE_MS,
    onRequest: (body) => userOf(body).onRequest(),
  });
  const setup = { url: model.url, protocol: "messages", model: MODELS.messages, cell: CELLS.lifelike };
  const service = startContender(
    "service.mjs",
    { ...setup, name, project: resolve(values.project) },
    { execPath: "taskset", execArgv: ["-c", "0", process.execPath] },
  );
  const prepare = (size) => service.child.send(size) && service.next();
  const url = await service.next();
  let failure;

  for (const size of url ? values.sizes.split(",").map(Number) : []) {
    await prepare(size);
    const gapMs = ARRIVAL_MS / (size - users.length);
    for (let due = performance.now(); users.length < size; due += gapMs) {
      const user = new User(users.length, lateness, name === "ours-plugins" ? HELD_LENGTH : 0);
      users.push(user);
      user.talk(url, agent).catch((error) => (failure ??= error));
      await sleep(Math.max(0, due + gapMs - performance.now()));
    }
    const [before, ownBefore, startedAt] = [await prepare(size), cpuNow(), performance.now()];
    lateness.reset();
    await sleep(SAMPLE_MS);
    const after = await prepare(size);
    if (failure) throw failure;
    const share = (cpu) => `${Math.round(cpu / 10 / (performance.now() - startedAt))}%`;
    const stuck = users.filter(({ overdueMs }) => overdueMs > 1_000).length;
    const [p50, p99] = [lateness.percentile(50), lateness.percentile(99)];
    console.log(
      `${name}, ${size} conversations: text is ${p50} ms late at p50 and ${p99} at p99; ${stuck} stuck;`,
      `its core is ${share(after.cpu - before.cpu)} busy, and the users' ${share(cpuNow() - ownBefore)}`,
    );
    if (p99 > LATE_MS || stuck > 0) break;
  }
  if (url) service.child.send("stop");
  await service.ended;
  agent.destroy();
  model.server.close().closeAllConnections();
}

execFileSync("taskset", ["-a", "-p", "-c", "1", String(process.pid)]);
for (const name of chosen(values.only, Object.keys(CONTENDERS))) await climb(name);
