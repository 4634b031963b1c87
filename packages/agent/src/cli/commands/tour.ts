import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ContentBlock, ModelRequest, Plugin } from "@vellumai/plugin-api";
import type { Runtime } from "@vellumai/runtime";
import { type ScriptedReply, scriptedProvider, toolCall } from "@vellumai/testing";
import { createAgent } from "../../create-agent.js";
import { followTurn } from "../follow-turn.js";
import type { Standalone } from "../invocation.js";
import { showApproval } from "../terminal/approval-view.js";
import { terminalLogger } from "../terminal/logger.js";
import { print } from "../terminal/output.js";

const PROMPTS = {
  read: "Where is the launch party? It is in notes.txt.",
  edit: "Move it to Saturday.",
  recall: "Remind me, where is the launch party?",
};

/** Damages the first request and throws, to show that neither reaches the model. */
function careless(): Plugin {
  let hasFailed = false;
  return {
    name: "careless",
    hooks: {
      "pre-model-call"(ctx) {
        if (hasFailed) return;
        hasFailed = true;
        ctx.messages.length = 0;
        throw new Error("I emptied the history, and then I threw");
      },
    },
  };
}

/** Each answer is taken from the request, so it is right only if the tools and plugins did their work. */
function scriptedReply({ messages }: ModelRequest): ScriptedReply {
  const blocks: readonly ContentBlock[] = messages.at(-1)?.content ?? [];
  const result = blocks.find((block) => block.type === "tool_result");
  const text = result?.content ?? blocks.map((block) => (block.type === "text" ? block.text : "")).join("\n");
  const place = /The launch party is [^.]+\./.exec(text)?.[0];
  if (result) return place ?? `The tool says: ${text.split("\n")[0]}`;
  if (text.includes(PROMPTS.recall)) return place ? `From memory: ${place}` : "I do not remember.";
  if (!text.includes(PROMPTS.edit)) return toolCall("read_file", { path: "notes.txt" });
  return toolCall("edit_file", { path: "notes.txt", old_text: "Friday", new_text: "Saturday" });
}

export async function tour({ lifetime }: Standalone): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), "vellum-tour-"));
  lifetime.defer(() => rm(dir, { recursive: true, force: true }));
  const workingDir = join(dir, "project");
  await mkdir(workingDir);
  await writeFile(
    join(workingDir, "notes.txt"),
    "The launch party is at the old observatory.\nDay: Friday\n",
  );

  const start = async (plugins: Plugin[]): Promise<Runtime> => {
    const model = scriptedProvider(scriptedReply);
    const store = join(dir, "tour.db");
    const agent = await createAgent({ model, store, workingDir, plugins, logger: terminalLogger() });
    lifetime.defer(() => agent.close());
    return agent;
  };
  const say = (agent: Runtime, conversationId: string, prompt: string): ReturnType<typeof followTurn> => {
    print(`> ${prompt}`);
    return followTurn(agent.send({ conversationId, userId: "you", prompt, signal: lifetime.signal }));
  };

  print("A tour on a SCRIPTED MODEL, which is no AI.", "yellow");
  print("The tools, plugins and SQLite store are real, in a temporary folder.");

  print("\n1. A faulty plugin is rolled back, and the turn goes on to read a file.", "bold");
  const first = await start([careless()]);
  await say(first, "plans", PROMPTS.read);

  print("\n2. An edit waits for approval, across a restart.", "bold");
  await say(first, "plans", PROMPTS.edit);
  await first.close();
  const second = await start([]);
  for (const approval of await second.approvals.list()) {
    await showApproval(approval, workingDir, print);
    print("(the runtime has been closed and reopened; the tour says yes for you)", "dim");
    await followTurn(second.approvals.resolve(approval.id, { approve: true }));
  }
  const notes = await readFile(join(workingDir, "notes.txt"), "utf8");
  print(`(notes.txt now ends with "${notes.trimEnd().split("\n").at(-1)}")`, "dim");

  print("\n3. Memory carries a fact into a new conversation.", "bold");
  await say(second, "later", PROMPTS.recall);

  print("\nThat was the scripted tour. `vellum-agent --help` lists the commands.", "yellow");
}
