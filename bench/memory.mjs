// Measures memory on LoCoMo (Maharana et al., ACL 2024; CC BY-NC 4.0), which is not part of this project.
//   node bench/memory.mjs FOLDER [--quality] [--casual] [--changes] [--speed] [--fit] [--model FOLDER_OR_NAME]
// With --model, each uses that local embedder, and speed takes some minutes.
// FOLDER holds one JSON file a conversation:
//   { id, sessions: [{ id, date, turns: [{ id, speaker, text }] }], questions: [{ question, category, evidence }] }
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { reportQuality } from "./memory/quality.mjs";

const flag = { type: "boolean" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quality: flag, casual: flag, changes: flag, speed: flag, fit: flag, model: { type: "string" } },
});
const [folder] = positionals;
if (!folder) {
  console.error(
    "Usage: node bench/memory.mjs FOLDER [--quality] [--casual] [--changes] [--speed] [--fit] [--model MODEL]",
  );
  process.exit(2);
}

const conversations = readdirSync(folder)
  .filter((file) => file.endsWith(".json"))
  .map((file) => {
    const { id, sessions, questions } = JSON.parse(readFileSync(join(folder, file), "utf8"));
    const turns = sessions.flatMap((session) =>
      session.turns.map((turn) => ({ ...turn, conversationId: session.id, at: Date.parse(session.date) })),
    );
    return { id, turns, questions };
  });

const { model, ...chosen } = values;
const byDefault = Object.keys(chosen).length === 0;
const options = model ? { embedder: { local: model }, embedTimeoutMs: 60_000 } : {};
if (byDefault || values.quality || values.fit) await reportQuality(conversations, options, values.fit);
if (byDefault || values.casual) await (await import("./memory/injection.mjs")).reportInjection(options);
if (byDefault || values.changes) await (await import("./memory/changes.mjs")).reportChanges(options);
if (byDefault || values.speed) await (await import("./memory/speed.mjs")).reportSpeed(conversations, options);
