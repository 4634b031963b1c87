// node write.mjs FORMAT CHECKOUT POSTGRES_URL
// Writes the stores in format-FORMAT/ with a built checkout of the release that made that format, and notes what
// that release reads from them. POSTGRES_URL names an empty database, and pg_dump must be on the PATH.
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { optionsWith, readAll, toolsFor } from "./tools.mjs";

const [format, checkout, location, role] = process.argv.slice(2);
const load = (name) => import(pathToFileURL(resolve(checkout, "packages", name, "dist/index.js")));
const { createAgent } = await load("agent");
const { scriptedProvider, toolCall } = await load("testing");
const { default: createMemory } = await load("plugin-memory");

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const RESEARCH = { prompt: "Look into it.", tools: ["refund"] };
const replies = [];
const noting = {
  name: "noting",
  hooks: {
    "user-prompt-submit"({ conversationId, latestMessages }) {
      if (conversationId === "edited")
        latestMessages.at(-1).content.unshift({ type: "text", text: "A note." });
    },
  },
};

async function open(store) {
  const memory = createMemory();
  const tools = toolsFor([], {
    research: (_, ctx) => (format === "1" ? { spawn: RESEARCH } : ctx.spawn(RESEARCH)),
    ship: () => new Promise(() => process.send("shipping")),
  });
  const model = scriptedProvider(() => replies.shift() ?? "Noted.");
  const options = {
    model,
    store,
    ...optionsWith(tools, memory),
    plugins: [noting],
    limits: { leaseMs: 1000 },
  };
  return { memory, agent: await createAgent(options) };
}

async function fill(store) {
  const { agent, memory } = await open(store);
  const say = (conversationId, prompt, script = [], more = {}) => {
    replies.push(...script);
    return agent.send({ conversationId, userId: "user-1", prompt, ...more }).result;
  };

  await say("packed", "My dog is called Biscuit.", [], { metadata: { tenant: "acme", seats: 3 } });
  for (let n = 0; n < 70; n++) await say("packed", `Parcel ${n} went to shelf ${n * 7}.`);
  await say("noted", "Keep this.", [toolCall("memory_remember", { text: "The gate code is 4417." })]);
  await memory.import("user-1", [
    { text: "I moved to Porto.", at: "2025-06-01" },
    { text: "I play the oboe." },
  ]);
  await memory.forget("user-1", [(await memory.search("user-1", "oboe"))[0].id]);

  for (let n = 0; n < 6; n++) await say("compacted", `Chapter ${n}. ${"A long harbour tale. ".repeat(60)}`);
  replies.push("The user told six harbour tales.");
  await agent.conversations.compact("compacted");
  replies.length = 0;
  await say("compacted", "What is my dog called?", ["Biscuit."]);

  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PIXEL } };
  const thought = { type: "thinking", thinking: "One pixel.", signature: "signed" };
  await say(
    "edited",
    [{ type: "text", text: "Größe? \0 😀" }, image],
    [[thought, { type: "text", text: "Small." }]],
  );
  await agent.conversations.rewind("edited", (await say("edited", "Undo this.")).turnId);

  await say("pending", "Refund order 7.", [toolCall("refund", { order: 7 })]);
  const { approvals } = await say("granted", "Refund order 8.", [toolCall("refund", { order: 8 })]);
  await agent.approvals.resolve(approvals[0].id, { approve: true, remember: true }).result;
  await say("delegated", "Research it.", [toolCall("research"), "Found it.", "It is found."]);
  await say("delegated-pending", "Research it.", [toolCall("research"), toolCall("refund", { order: 9 })]);

  await say("deleted", "Forget the zeppelin.");
  await agent.conversations.delete("deleted");
  await say("erased", "Forget me.", [], { userId: "user-2" });
  await agent.users.erase("user-2");
  await agent.close();
}

/** Runs in a process that is killed while its tool runs, with a second message waiting. */
async function interrupt(store) {
  const { agent } = await open(store);
  const send = (prompt) =>
    agent.send({ conversationId: "interrupted", userId: "user-1", prompt, whenBusy: "wait" });
  replies.push(toolCall("ship"));
  await Promise.all([send("Ship it.").accepted, send("And tell me.").accepted]);
}

async function write(store) {
  await fill(store);
  const child = fork(new URL(import.meta.url), [format, checkout, store, "interrupt"]);
  await once(child, "message");
  await sleep(500);
  child.kill("SIGKILL");
  await sleep(1500);
  const { agent, memory } = await open(store);
  const read = await readAll(agent, memory);
  await agent.close();
  return JSON.stringify(read);
}

if (role === "interrupt") {
  await interrupt(location);
} else {
  const target = new URL(`format-${format}/`, import.meta.url);
  const save = (name, data) => writeFileSync(new URL(`${name}.gz`, target), gzipSync(data));
  const scratch = mkdtempSync(join(tmpdir(), "released-"));
  mkdirSync(target, { recursive: true });
  save("sqlite.json", await write(join(scratch, "agent.db")));
  save("sqlite.db", readFileSync(join(scratch, "agent.db")));
  save("postgres.json", await write(location));
  const dump = execFileSync("pg_dump", ["--inserts", "--no-owner", "--no-privileges", location], {
    encoding: "utf8",
  });
  save("postgres.sql", dump.replace(/^\\(un)?restrict .*\n/gm, ""));
  rmSync(scratch, { recursive: true });
}
