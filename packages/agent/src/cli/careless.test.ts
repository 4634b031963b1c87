import { expect, it, vi } from "vitest";
import { describeWith, tempDatabase } from "../../../store-sql/src/databases.fixture.js";
import { call, echo, modelServer } from "../model-server.fixture.js";
import { FAULTS, SETTINGS, WORKSPACE } from "./careless.fixture.js";
import { sandbox, until } from "./command.fixture.js";

const SLOW = 180_000;

/**
 * One turn meets every fault in order. Before each, a bystander's turn is held inside its model call; after
 * it, that turn must get through the plugin that failed, and finish. `start` takes the model's flags and URL.
 */
async function meetEveryFault(start, { isOneBystander = false } = {}) {
  const told = [];
  let held: { release: () => void; answer: Promise<string> } | undefined;
  let hold: ((release: () => void) => void) | undefined;
  let logFrom = 0;

  const model = await modelServer(async (body) => {
    const results = body.messages.filter(({ role }) => role === "tool");
    if (JSON.stringify(body.messages).includes("Stand by")) {
      if (results.length > 0) return echo(body);
      await new Promise((release) => hold(release));
      return call("apart_act", {});
    }
    try {
      const [last, next] = [FAULTS[results.length - 1], FAULTS[results.length]];
      if (last) {
        await until(() => expect(agent.log().slice(logFrom), last.name).toMatch(last.log));
        logFrom = agent.log().length;
        told.push([last.name, echo(body)]);
      }
      if (held && !(isOneBystander && next)) {
        held.release();
        expect(await held.answer, last.name).toBe("Ran. Vetted.");
        held = undefined;
      }
      if (!next) return "Survived.";
      held ??= await new Promise((resolve) => {
        const answer = agent.send("Stand by", "bystander");
        hold = (release) => resolve({ release, answer });
      });
      return call(next.tool, { row: next.row });
    } catch (error) {
      return error.message;
    }
  });

  const agent = await start(model);
  expect(await agent.send("Misbehave", "careless"), start.name).toBe("Survived.");
  expect(told, start.name).toEqual(FAULTS.map(({ name, told }) => [name, expect.stringMatching(told)]));
}

async function overHttp(server, worker = server) {
  const [, url, token] = await until(() =>
    /Listening on (\S+)\nToken: (\S+)/.exec(server.output.stdout).slice(),
  );
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const post = async (path, body) =>
    (await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) })).json();
  return {
    log: () => worker.output.stderr,
    async send(prompt) {
      const { id } = await post("/conversations", {});
      return (await post(`/conversations/${id}/messages?wait=true`, { prompt })).text;
    },
  };
}

function library({ url }) {
  const program = `
      import { createInterface } from "node:readline";
      import { createAgent } from "${new URL("../../dist/index.js", import.meta.url)}";
      import { loadPlugins } from "${new URL("../../../loader/dist/index.js", import.meta.url)}";
      const { plugins } = await loadPlugins(process.env.VELLUM_WORKSPACE_DIR);
      const agent = await createAgent({ ...${JSON.stringify(SETTINGS)}, model: "openai-compatible/x", baseUrl: "${url}", plugins });
      for await (const line of createInterface(process.stdin)) {
        const { id, ...message } = JSON.parse(line);
        agent.send(message).result.then(({ text }) => console.log(id + JSON.stringify(text)));
      }`;
  const { child, output } = sandbox(WORKSPACE).start([], {
    program: [process.execPath, "--input-type=module", "-e", program],
  });
  let count = 0;
  return {
    log: () => output.stderr,
    send(prompt, userId) {
      const id = `#${++count}:`;
      child.stdin.write(`${JSON.stringify({ id, prompt, userId })}\n`);
      const answer = () => JSON.parse(output.stdout.split(id)[1].split("\n")[0]);
      return vi.waitFor(answer, { timeout: SLOW, interval: 10 });
    },
  };
}

function run({ flags }) {
  const { start } = sandbox(WORKSPACE);
  const runs = [];
  return {
    log: () => runs[0].output.stderr,
    async send(prompt) {
      runs.push(start(["run", ...flags, prompt]));
      const { status, stdout } = await runs.at(-1).done;
      return status === 0 ? stdout.trim() : `exit ${status}`;
    },
  };
}

const serve = ({ flags }) => overHttp(sandbox(WORKSPACE).start(["serve", "--port", "0", ...flags]));

// They go side by side, since most of their time is spent waiting for deadlines.
it("contains every fault in the library, in run and in serve", { timeout: SLOW }, async () => {
  await Promise.all([
    meetEveryFault(library),
    // The command runs one turn, so the bystander is a second command on the same workspace.
    meetEveryFault(run, { isOneBystander: true }),
    meetEveryFault(serve),
  ]);
});

describeWith("TEST_DATABASE_URL", "a cluster", () => {
  it("contains every fault in a worker", { timeout: SLOW }, () =>
    meetEveryFault(async ({ flags }) => {
      const { start } = sandbox(WORKSPACE);
      const shared = ["--database", await tempDatabase(), ...flags];
      return overHttp(start(["serve", "--port", "0", ...shared]), start(["worker", ...shared]));
    }),
  );
});
