// A whole turn over loopback HTTP: the runtime through provider-ai-sdk, beside the provider package's
// bare `doStream` and the AI SDK's `streamText`.
//
//   node bench/provider.mjs        env: HISTORY=10,200  ROUNDS=15  SPEC=v3,v4
//
// A turn is 10 steps (20 text deltas and a call that returns 2 KB) and the reply that ends it. This process
// is the server. Each contender has a process of its own, and they take turns. Histories are prepared
// outside the timed region, and every turn's deltas and tool runs are counted.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { fileURLToPath, pathToFileURL } from "node:url";
import { median } from "./measure.mjs";

const STEPS = 10;
const TURNS_A_ROUND = 4;
const WARM_UP_ROUNDS = 15;
const SYSTEM = "You are a helpful assistant.";
const PROMPT = "Look it up.";
const DELTAS = Array.from({ length: 20 }, (_, index) => `word${index} `);
const OUTPUT = "lorem ipsum ".repeat(171);
const DESCRIPTION = "Looks something up.";
const SCHEMA = { type: "object", properties: { query: { type: "string" } }, required: ["query"] };
const ARGUMENTS = '{"query":"status"}';

const protocols = {
  anthropic: {
    packages: { v3: "@ai-sdk/anthropic", v4: "anthropic-v4" },
    model: (sdk, baseURL) => sdk.createAnthropic({ baseURL, apiKey: "none" })("claude-sonnet-4-5"),
    events(id) {
      const block = (index, content_block, deltas) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ];
      const call = { type: "tool_use", id, name: "lookup", input: {} };
      return [
        { type: "message_start", message: { id: "m", model: "m", usage: { input_tokens: 100 } } },
        ...block(
          0,
          { type: "text", text: "" },
          DELTAS.map((text) => ({ type: "text_delta", text })),
        ),
        ...(id ? block(1, call, [{ type: "input_json_delta", partial_json: ARGUMENTS }]) : []),
        {
          type: "message_delta",
          delta: { stop_reason: id ? "tool_use" : "end_turn" },
          usage: { output_tokens: 30 },
        },
        { type: "message_stop" },
      ];
    },
  },
  openai: {
    packages: { v3: "@ai-sdk/openai-compatible", v4: "openai-compatible-v4" },
    model: (sdk, baseURL) => sdk.createOpenAICompatible({ baseURL, name: "local" })("m"),
    events(id) {
      const tool_calls = [{ index: 0, id, function: { name: "lookup", arguments: ARGUMENTS } }];
      return [
        ...DELTAS.map((content) => ({ choices: [{ delta: { content } }] })),
        ...(id ? [{ choices: [{ delta: { tool_calls } }] }] : []),
        { choices: [{ delta: {}, finish_reason: id ? "tool_calls" : "stop" }] },
      ];
    },
  },
};

/** Each takes a model, and gives a function that prepares one turn and returns it ready to run. */
const contenders = {
  doStream(model, history, counts) {
    const tools = [{ type: "function", name: "lookup", description: DESCRIPTION, inputSchema: SCHEMA }];
    return () => async () => {
      const prompt = [{ role: "system", content: SYSTEM }, ...history, message("user", PROMPT)];
      for (;;) {
        const { stream } = await model.doStream({ prompt, tools });
        let text = "";
        let call;
        for await (const part of stream) {
          if (part.type === "tool-call") call = { ...part, input: JSON.parse(part.input) };
          if (part.type !== "text-delta") continue;
          text += part.delta;
          counts.deltas++;
        }
        if (!call) return;
        const output = { type: "text", value: lookUp(counts) };
        prompt.push(
          { role: "assistant", content: [{ type: "text", text }, call] },
          {
            role: "tool",
            content: [{ type: "tool-result", toolCallId: call.toolCallId, toolName: "lookup", output }],
          },
        );
      }
    };
  },

  async runtime(model, messages, counts) {
    const { createRuntime } = await import("../packages/runtime/dist/index.js");
    const { fromAiSdk } = await import("../packages/provider-ai-sdk/dist/index.js");
    const runtime = await createRuntime({
      profiles: { main: { provider: fromAiSdk(model), maxInputTokens: 10_000_000 } },
      systemPrompt: SYSTEM,
      tools: [
        { name: "lookup", description: DESCRIPTION, input_schema: SCHEMA, execute: () => lookUp(counts) },
      ],
    });
    return async () => {
      const { id } = await runtime.conversations.create({ messages });
      return async () => {
        for await (const { type } of runtime.send({ conversationId: id, prompt: PROMPT })) {
          if (type === "text_delta") counts.deltas++;
        }
      };
    };
  },

  async streamText(model, history, counts) {
    const { jsonSchema, stepCountIs, streamText } = await import("ai");
    const lookup = {
      description: DESCRIPTION,
      inputSchema: jsonSchema(SCHEMA),
      execute: () => lookUp(counts),
    };
    return () => async () => {
      const messages = [...history, message("user", PROMPT)];
      const options = {
        model,
        system: SYSTEM,
        messages,
        tools: { lookup },
        stopWhen: stepCountIs(STEPS + 1),
      };
      for await (const _ of streamText(options).textStream) counts.deltas++;
    };
  },
};

function message(role, text) {
  return { role, content: [{ type: "text", text }] };
}

function lookUp(counts) {
  counts.tools++;
  return OUTPUT;
}

/** In a contender's process: answers each message with the milliseconds of one turn. */
async function contend(name, protocol, spec, historyLength, baseURL) {
  const { resolve } = createRequire(new URL("../packages/provider-ai-sdk/", import.meta.url));
  const sdk = await import(pathToFileURL(resolve(protocols[protocol].packages[spec])));
  const history = Array.from({ length: Number(historyLength) }, (_, index) =>
    message(index % 2 ? "assistant" : "user", `${index} ${OUTPUT}`.slice(0, 500)),
  );
  const counts = { deltas: 0, tools: 0 };
  const prepare = await contenders[name](protocols[protocol].model(sdk, baseURL), history, counts);

  process.on("message", async () => {
    const turns = await Promise.all(Array.from({ length: TURNS_A_ROUND }, prepare));
    Object.assign(counts, { deltas: 0, tools: 0 });
    const [cpuBefore, wallBefore] = [process.cpuUsage(), performance.now()];
    for (const turn of turns) await turn();
    const [{ user, system }, wall] = [process.cpuUsage(cpuBefore), performance.now() - wallBefore];
    assert.deepEqual(counts, {
      deltas: turns.length * (STEPS + 1) * DELTAS.length,
      tools: turns.length * STEPS,
    });
    process.send({ cpu: (user + system) / 1000 / turns.length, wall: wall / turns.length });
  });
  process.send("ready");
}

async function measure(protocol, spec, historyLength) {
  const server = createServer(async (request, response) => {
    const done = Number([...(await text(request)).matchAll(/"step_(\d+)"/g)].at(-1)?.[1] ?? 0);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of protocols[protocol].events(done < STEPS && `step_${done + 1}`)) {
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const settings = [protocol, spec, historyLength, `http://127.0.0.1:${server.address().port}/v1`];

  const workers = [];
  for (const name of Object.keys(contenders)) {
    const child = fork(fileURLToPath(import.meta.url), [name, ...settings]);
    child.on("exit", (code) => code && process.exit(code));
    await once(child, "message");
    workers.push({ child, samples: [] });
  }
  for (let round = -WARM_UP_ROUNDS; round < Number(process.env.ROUNDS ?? 15); round++) {
    for (const { child, samples } of workers) {
      child.send("go");
      const [sample] = await once(child, "message");
      if (round >= 0) samples.push(sample);
    }
  }
  for (const { child } of workers) child.kill();
  server.close();

  const medians = (field) => workers.map(({ samples }) => median(samples.map((sample) => sample[field])));
  const [[bare, ours, peer], [bareWall, ourWall]] = [medians("cpu"), medians("wall")];
  const rounded = (value) => Number(value.toFixed(2));
  return {
    case: `${protocol} ${spec}, ${historyLength} messages`,
    doStream: rounded(bare),
    runtime: rounded(ours),
    streamText: rounded(peer),
    "runtime/doStream": rounded(ours / bare),
    "same, wall": rounded(ourWall / bareWall),
    "streamText/runtime": rounded(peer / ours),
  };
}

if (process.send && process.argv[2]) {
  await contend(...process.argv.slice(2));
} else {
  const rows = [];
  for (const protocol of Object.keys(protocols)) {
    for (const spec of (process.env.SPEC ?? "v3,v4").split(",")) {
      for (const length of (process.env.HISTORY ?? "10,200").split(",")) {
        rows.push(await measure(protocol, spec, length));
      }
    }
  }
  console.log(
    "Median CPU ms a turn. Targets: runtime/doStream at most 1.15; streamText/runtime at least 1.6.",
  );
  console.table(rows);
}
