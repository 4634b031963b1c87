import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isolate } from "@vellumai/loader";
import memory from "@vellumai/plugin-memory";
import permissions from "@vellumai/plugin-permissions";
import tape, { readTape } from "@vellumai/plugin-tape";
import { ProviderError } from "@vellumai/runtime";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { tempFolder } from "../../../store-sql/src/databases.fixture.js";
import { createHarness, playTape, replay, runTurn, toolCall } from "../index.js";

/** Records what `talk` does, and gives the tape's file. */
async function recorded({ plugins = [], ...options }, talk = (harness) => harness.send("Hello.")) {
  const file = join(tempFolder(), "a.tape");
  const harness = await createHarness({ ...options, plugins: [...plugins, tape({ file })] });
  await talk(harness).finally(harness.close);
  return file;
}

const played = async (file, plugins, more = {}) => playTape(await readTape(file), { plugins, ...more });
const tool = (name, execute, more = {}) => ({
  name,
  input_schema: { type: "object" },
  defaultRiskLevel: "low",
  execute,
  ...more,
});
const summary = ({ differences }) =>
  differences.map(({ turn, where, causes, diff }) => [
    turn,
    where,
    causes.map(Object.values).join(" "),
    diff,
  ]);

const hiding = (pattern) => {
  const hide = (text) => text.replace(pattern, "[hidden]");
  return {
    name: "hider",
    hooks: {
      "model-text": ({ text, isFinal }) => ({ text: isFinal ? hide(text) : text, hold: text.length }),
      "post-tool-use": ({ toolResponse }) => void (toolResponse.content = hide(toolResponse.content)),
    },
  };
};
const signing = {
  name: "signer",
  hooks: { "post-tool-use": ({ toolResponse }) => void (toolResponse.content += "\nSigned.") },
};

test("shows each change once, with the hook that made it, and accepts it on request", async () => {
  const script = [toolCall("look"), "Ring 555.", "Bye."];
  const tools = [tool("look", () => "Name: Ada\nKey: sk-1\nPhone: 555")];
  const file = await recorded({ script, tools, plugins: [hiding(/sk-\d/), signing] }, async ({ send }) => {
    await send("Look.");
    await send("Thanks.");
  });
  expect(await replay(file, { plugins: [hiding(/sk-\d/), signing] })).toMatchObject({
    turns: 2,
    isSame: true,
  });

  const plugins = [hiding(/sk-\d|555/g), signing];
  expect(summary(await played(file, plugins))).toEqual([
    [1, "request 2", "hider,post-tool-use", "  Key: [hidden]\n- Phone: 555\n+ Phone: [hidden]"],
    [1, "reply 2", "hider,model-text", "- Ring 555.\n+ Ring [hidden]."],
  ]);
  await expect(replay(file, { plugins })).rejects.toThrow(
    /changed by hider \(post-tool-use\)[\s\S]*VELLUM_ACCEPT/,
  );
  vi.stubEnv("VELLUM_ACCEPT", "1");
  await replay(file, { plugins }).finally(vi.unstubAllEnvs);
  await replay(file, { plugins });
  await expect(replay(file, { plugins: [signing] })).rejects.toThrow(/\+ Key: sk-1/);
});

test("runs no tool, whether a plugin lists it, adds it later or the caller gives it", async () => {
  const execute = vi.fn(() => "Done it.");
  const plugins = [
    {
      name: "p",
      tools: [tool("listed", execute)],
      hooks: { init: ({ host }) => host.tools.add(tool("added", execute)) },
    },
  ];
  const tools = [tool("given", execute)];
  const file = await recorded({
    script: [["listed", "added", "given"].map((name) => toolCall(name)), "Ok."],
    tools,
    plugins,
  });
  await replay(file, { plugins, tools });
  expect(execute).toHaveBeenCalledTimes(3);
  const reworded = [{ ...plugins[0], tools: [tool("listed", execute, { description: "New." })] }];
  expect(summary(await played(file, reworded))).toEqual([
    [1, "request 1", "p,tools", expect.stringContaining('+ [tool] listed "New."')],
  ]);
});

test("repeats approvals, shows a changed verdict, and stops where it leaves the tape", async () => {
  const tools = [tool("pay", ({ sum }) => `Paid ${sum}.`, { defaultRiskLevel: "high" })];
  const script = [toolCall("pay", { sum: 5 }), toolCall("pay", { sum: 900 }), "Done."];
  const file = await recorded({ script, tools, plugins: [permissions()] }, async ({ send, resolve }) => {
    const first = await send("Pay.");
    const second = await resolve(first.approvals[0].id, { approve: true, input: { sum: 4 } });
    await resolve(second.approvals[0].id, { approve: false, message: "Too much." });
    await send("Never reached when it leaves the tape.");
  });
  await replay(file, { plugins: [permissions()] });
  await replay(file);

  const report = await played(file, [permissions({ allow: ["pay"] })]);
  expect(summary(report)).toEqual([
    [
      1,
      "verdict 1",
      "permissions,pre-tool-use",
      expect.stringMatching(/^- pay {"sum":5} waits .*\n\+ pay {"sum":5} runs$/),
    ],
  ]);
  expect(report).toMatchObject({
    turns: 1,
    departure: expect.stringContaining('it would run pay {"sum":5}'),
  });
  const before = readFileSync(file, "utf8");
  await expect(replay(file, { plugins: [permissions({ allow: ["pay"] })], accept: true })).rejects.toThrow(
    /Record it again/,
  );
  expect(readFileSync(file, "utf8")).toBe(before);
});

test("stops when a plugin asks the model again", async () => {
  const again = {
    name: "again",
    hooks: { "post-model-call": (ctx) => ({ decision: "continue", messages: [...ctx.messages] }) },
  };
  expect((await played(await recorded({}), [again])).departure).toMatch(/calls the model/);
});

test("shows a refusal that is new, and one that is gone", async () => {
  const guard = { name: "guard", hooks: { "user-input": () => ({ refusal: "Not today." }) } };
  const { differences } = await played(await recorded({}), [guard]);
  expect(differences[0]).toMatchObject({
    causes: [{ plugin: "guard", hook: "user-input" }],
    diff: expect.stringContaining("+ refused: Not today."),
  });
  const refused = await recorded({ plugins: [guard] }, ({ send }) => send("Hi").catch(() => {}));
  await replay(refused, { plugins: [guard] });
  expect((await played(refused, [])).isSame).toBe(false);
});

test("takes no notice of the time, ids, the directory or outside memories, but does of another date", async () => {
  const stamping = (due) => ({
    name: "stamper",
    hooks: {
      "pre-model-call": ({ scope }) => {
        const now = new Date();
        const times = [
          now.toISOString(),
          now.toString(),
          now.toUTCString(),
          now.toLocaleString("en-US"),
          +now,
        ];
        return {
          systemPrompt: [...times, scope.turnId, randomUUID(), process.cwd(), `Due ${due}`].join("\n"),
        };
      },
    },
  });
  const file = join(tempFolder(), "a.tape");
  const harness = await createHarness({ plugins: [memory()] });
  await harness.send("My dog is called Biscuit.", { conversationId: "off the tape" });
  await harness.restart([memory(), stamping("2020-01-01"), tape({ file })]);
  const { requests } = await harness.send("What is my dog called?");
  await harness.close();
  expect(JSON.stringify(requests)).toContain("Biscuit");

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 400 * 86_400_000 + 4_567_890 });
  const cwd = vi.spyOn(process, "cwd").mockReturnValue("/somewhere/else");
  onTestFinished(() => cwd.mockRestore());
  onTestFinished(() => void vi.useRealTimers());
  await replay(file, { plugins: [stamping("2020-01-01")] });
  expect(summary(await played(file, [stamping("2020-01-02")]))).toEqual([
    [1, "request 1", "stamper,pre-model-call", expect.stringMatching(/- Due 2020-01-01\n\+ Due 2020-01-02$/)],
  ]);
});

test("follows a subagent, and names a difference in it", async () => {
  const tools = [
    tool("delegate", (_, ctx) => ctx.spawn({ prompt: "Look.", tools: ["look"] })),
    tool("look", () => "555"),
  ];
  const file = await recorded({ script: [toolCall("delegate"), toolCall("look"), "Found.", "Done."], tools });
  await replay(file);
  expect(summary(await played(file, [hiding(/555/)]))).toEqual([
    [1, "request 2 of a subagent", "hider,post-tool-use", "  [result]\n- 555\n+ [hidden]"],
  ]);
});

/** A cancellation is stored first, and withdraws the turn's approvals a moment later. */
async function cancel(runtime, turnId) {
  await runtime.cancel(turnId);
  while ((await runtime.approvals.list()).some((approval) => approval.turnId === turnId)) await sleep(1);
}

test("a tool whose schema changes its input plays back without that tool", async () => {
  const input_schema = z.object({
    env: z.string().default("prod"),
    tags: z.string().transform((list) => list.split(",")),
  });
  const tools = [tool("deploy", () => "Done.", { input_schema, defaultRiskLevel: "high" })];
  const script = [toolCall("deploy", { tags: "a,b" }), "Deployed."];
  const file = await recorded({ script, tools, plugins: [permissions()] }, async ({ send, resolve }) =>
    resolve((await send("Deploy.")).approvals[0].id, { approve: true }),
  );
  expect(summary(await played(file, [permissions()]))).toEqual([]);
});

test("any recorded conversation plays back unchanged", async () => {
  const STEPS = {
    text: "Fine. 555",
    call: [{ ...toolCall("look"), id: "same" }],
    calls: [toolCall("look", { n: 1 }), toolCall("fail"), toolCall("unknown")],
    risky: toolCall("pay"),
    asking: toolCall("ask", { big: true }),
    notAsking: toolCall("ask", { big: false }),
    search: toolCall("rare"),
    outage: new ProviderError("Down.", { kind: "unavailable" }),
    refusal: new ProviderError("No key.", { kind: "auth" }),
    dialect: new ProviderError("This model does not support tools.", {
      kind: "invalid_request",
      status: 400,
    }),
  };
  const tools = [
    tool("look", () => "Saw 555."),
    tool("fail", () => Promise.reject(new Error("Broke."))),
    tool("pay", () => "Paid.", { defaultRiskLevel: "high" }),
    tool("ask", () => "Asked.", { needsApproval: ({ big }) => big }),
    tool("rare", () => "Rare.", { deferred: true }),
  ];
  const plugins = () => [memory(), permissions(), hiding(/555/g)];
  const steps = fc.array(fc.constantFrom(...Object.keys(STEPS)), { maxLength: 12 });
  const acts = fc.array(
    fc.constantFrom("send", "approve", "decline", "compact", "rewind", "cancel", "other"),
    { maxLength: 7 },
  );
  const property = fc.asyncProperty(steps, acts, async (planned, actions) => {
    const left = [...planned];
    const script = ({ tools }) => (tools.length > 0 ? STEPS[left.shift() ?? "text"] : "In words.");
    const file = await recorded({ script, tools, plugins: plugins() }, async ({ send, resolve, runtime }) => {
      let last = await send("My parcel is on shelf 7.");
      for (const action of actions) {
        const [pending] = await runtime.approvals.list();
        const { conversations } = runtime;
        if (pending && /approve|decline/.test(action))
          await resolve(pending.id, { approve: action === "approve" });
        else if (action === "compact") await conversations.compact("conversation-1").catch(() => {});
        else if (action === "rewind")
          await conversations.rewind(last.conversationId, last.turnId).catch(() => {});
        else if (action === "cancel") await cancel(runtime, last.turnId);
        else last = await send("Where is my parcel?", action === "other" ? { conversationId: "other" } : {});
      }
    });
    await replay(file, { plugins: plugins().slice(1) });
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
});

test("a hook that now throws, is missing or did not load is a difference, though it had changed nothing", async () => {
  const quiet = (hooks) => ({ name: "quiet", hooks: { stop() {}, ...hooks } });
  const file = await recorded({ plugins: [quiet({ "pre-model-call"() {} })] }, async ({ send }) => {
    await send("One.");
    await send("Two.");
  });
  const throwing = quiet({ "pre-model-call": () => Promise.reject(new Error("No such setting.")) });
  expect(summary(await played(file, [throwing]))).toEqual([
    [1, "a hook failed", "quiet,pre-model-call", "+ pre-model-call threw: No such setting."],
  ]);
  expect(summary(await played(file, [quiet()]))).toEqual([
    [1, "a hook is missing", "quiet,pre-model-call", expect.stringContaining("did not load")],
  ]);
  const problems = [{ plugin: "quiet", file: "package.json", message: "It is not JSON.", severity: "error" }];
  await expect(replay(file, { problems })).rejects.toThrow(
    "quiet did not load:\n+ package.json: It is not JSON.",
  );
  await replay(file, { plugins: [throwing], accept: true });
  await replay(file, { plugins: [throwing] });
});

test("a system prompt that is given replaces the recorded one", async () => {
  const file = await recorded({ systemPrompt: "Be brief." });
  await replay(file, { systemPrompt: "Be brief." });
  await expect(replay(file, { systemPrompt: "Be kind." })).rejects.toThrow("- Be brief.\n+ Be kind.");
});

test("a redactor that loses its hold leaks in a harness and in a replay, as it would in use", async () => {
  const script = ["The ticket is T-4417."];
  const leaky = {
    name: "hider",
    hooks: {
      "model-text": async ({ text }) => ({ text: await sleep(1, text.replace(/T-\d{4}/, "[hidden]")) }),
    },
  };
  expect((await runTurn({ script, plugins: [leaky] })).text).toBe(script[0]);
  const file = await recorded({ script, plugins: [hiding(/T-\d{4}/)] });
  await expect(replay(file, { plugins: [leaky] })).rejects.toThrow("+ The ticket is T-4417.");
});

test("a gate finds what its plugin's tool stored", async () => {
  const signIn = tool("sign_in", async (_, { host, scope }) => {
    await host.store.write([
      { key: scope.turnId, value: true, ifVersion: null, conversationId: scope.conversationId },
    ]);
    return "Signed in.";
  });
  const gate = async ({ call, host, scope }) =>
    call.name === "pay" && !(await host.store.get(scope.turnId))
      ? { decision: { type: "forbid", reason: "Sign in." } }
      : {};
  const plugins = [
    { name: "till", tools: [signIn, tool("pay", () => "Paid.")], hooks: { "pre-tool-use": gate } },
  ];
  const file = await recorded({
    script: [toolCall("pay"), toolCall("sign_in"), toolCall("pay"), "Done."],
    plugins,
  });
  expect(readFileSync(file, "utf8")).toContain("Paid.");
  await replay(file, { plugins });
});

test("a plugin in its own process gets the same pieces, and finds what its tool stored", async () => {
  const dir = tempFolder();
  const source = `export default {
    name: "till",
    tools: [{ name: "sign_in", execute: (_, { host }) => host.store.write([{ key: "in", value: 1 }]) }],
    hooks: {
      "pre-model-call": async ({ host }) => ({ systemPrompt: (await host.store.get("in")) ? "In." : "Out." }),
      "model-text": ({ text }) => ({ text: text + "|" }),
    },
  };`;
  writeFileSync(join(dir, "index.mjs"), source);
  const plugins = [await isolate(join(dir, "index.mjs"))];
  const file = await recorded({ script: [toolCall("sign_in"), "T-4417"], plugins }, async ({ send }) => {
    const { text, requests } = await send("Hello.");
    expect([text, requests.at(-1).systemPrompt]).toEqual(["T-4|417||", "In."]);
  });
  await replay(file, { plugins });
});

test("two tenants' turns with the same ids are played apart, as those tenants, and run no tool", async () => {
  const execute = vi.fn(() => "Seen.");
  const [tools, script] = [[tool("look", execute)], [toolCall("look"), "One.", toolCall("look"), "Two."]];
  const plugins = [
    { name: "greeter", hooks: { "pre-model-call": ({ scope }) => ({ systemPrompt: scope.tenantId }) } },
  ];
  const file = await recorded({ script, tools, plugins }, async ({ runtime }) => {
    for (const id of ["north", "south"])
      await runtime.tenant(id).send({ conversationId: "c", idempotencyKey: "k", prompt: id }).result;
  });
  expect(await replay(file, { plugins, tools })).toMatchObject({ turns: 2 });
  expect(execute).toHaveBeenCalledTimes(2);
});

test("a turn that was suspended is skipped, and the next one plays", async () => {
  const tools = [tool("export", (_, ctx) => ctx.suspend({}))];
  const file = await recorded(
    { script: [toolCall("export"), "Ready.", "Bye."], tools },
    async ({ send, runtime }) => {
      const { suspensions } = await send("Export it.");
      await runtime.suspensions.resolve(suspensions[0].id, { result: "Done." }).result;
      await send("Thanks.");
    },
  );
  expect(await replay(file)).toMatchObject({ turns: 1, skipped: 1 });
});

test("of two changed plugins, each is named for its own change, and one that only passes it on is not", async () => {
  const styling = (rule) => ({ name: "style", hooks: { "pre-model-call": () => ({ systemPrompt: rule }) } });
  const noting = (text) => ({
    name: "notes",
    hooks: {
      "user-prompt-submit": (ctx) => void ctx.latestMessages.at(-1).content.push({ type: "text", text }),
    },
  });
  const quoting = {
    name: "quoter",
    hooks: { "pre-model-call": ({ systemPrompt }) => ({ systemPrompt: `<\n${systemPrompt}\n>` }) },
  };
  const file = await recorded({ plugins: [styling("Be brief."), noting("Be quick."), quoting] });
  expect(summary(await played(file, [styling("Be kind."), noting("Be slow."), quoting]))).toEqual([
    [1, "request 1", "style,pre-model-call", "  <\n- Be brief.\n+ Be kind."],
    [1, "request 1", "notes,user-prompt-submit", "  Hello.\n- Be quick.\n+ Be slow."],
  ]);
});

test("a gate that ends the turn is named alone, and what never came is not spelled out", async () => {
  const plugins = [hiding(/555/), signing, permissions()];
  const file = await recorded({
    script: [toolCall("look"), "Ring 555."],
    tools: [tool("look", () => "555")],
    plugins,
  });
  const gate = { name: "gate", hooks: { "pre-tool-use": () => Promise.reject(new Error("Down.")) } };
  const { differences, text } = await played(file, [...plugins, gate]);
  expect(new Set(differences.flatMap(({ causes }) => causes.map(({ plugin }) => plugin)))).toEqual(
    new Set(["gate"]),
  );
  expect(text).toMatch(
    /threw: Down\.[\s\S]*changed by gate \(pre-tool-use\):\n- no_tool_calls\n\+ aborted_by_hook/,
  );
  expect(text).not.toContain("[tool]");
});

test("recalled words reach no tape, which still plays", async () => {
  const file = join(tempFolder(), "a.tape");
  const script = ["Noted.", toolCall("memory_search", { query: "dog" }), "I know.", "Yes."];
  const harness = await createHarness({ script, plugins: [memory()] });
  await harness.send("My dog is called Biscuit.", { conversationId: "off the tape" });
  await harness.restart([memory(), hiding(/555/), tape({ file })]);
  await harness.send("What is my dog called?");
  await harness.restart([memory(), hiding(/555/), tape({ file })]);
  const { requests } = await harness.send("Are you sure?");
  await harness.close();
  expect(JSON.stringify(requests).match(/Biscuit/g)).toHaveLength(2);
  expect(readFileSync(file, "utf8")).not.toContain("Biscuit");
  await replay(file, { plugins: [hiding(/555/)] });
});

test("a tape of version 1, which holds recalled words, still plays", async () => {
  const file = new URL("version-1.fixture.tape", import.meta.url);
  expect(readFileSync(file, "utf8")).toContain("Biscuit");
  expect(await replay(file, { plugins: [hiding(/555/)], accept: false })).toMatchObject({ turns: 2 });
});
