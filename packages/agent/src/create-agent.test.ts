import { existsSync, linkSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { sqliteStore } from "@vellumai/store-sql";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { createAgent } from "./index.js";
import { modelServer } from "./model-server.fixture.js";

afterEach(() => vi.unstubAllEnvs());

async function open(options) {
  const agent = await createAgent({ model: scriptedProvider(() => "Hello."), ...options });
  onTestFinished(() => agent.close());
  return agent;
}

function folder() {
  const dir = mkdtempSync(join(tmpdir(), "agent-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

const names = (agent) => agent.plugins.list().map(({ name }) => name);

describe("defaults", () => {
  it("runs low-risk tools and asks about a tool with no stated risk", async () => {
    const ran = [];
    const tool = (name, defaultRiskLevel?) => ({
      name,
      defaultRiskLevel,
      execute: () => String(ran.push(name)),
    });
    const model = scriptedProvider([[toolCall("look"), toolCall("act")]]);
    const agent = await open({ model, tools: [tool("look", "low"), tool("act")] });

    const { approvals } = await agent.send({ prompt: "Go." }).result;
    expect(ran).toEqual(["look"]);
    expect(approvals.map(({ call }) => call.name)).toEqual(["act"]);
  });

  it("has file tools only with a working directory", async () => {
    const workingDir = folder();
    writeFileSync(join(workingDir, "a.txt"), "marmalade");
    const model = scriptedProvider([toolCall("read_file", { path: "a.txt" }), "Done."]);
    await (await open({ model, workingDir })).send({ prompt: "Read." }).result;

    expect(JSON.stringify(model.requests[1].messages)).toContain("marmalade");
    expect(names(await open({})).sort()).toEqual([
      "memory",
      "permissions",
      "recovery",
      "tool-error",
      "tool-truncate",
    ]);
  });

  it("configures, replaces and turns off each one", async () => {
    const own = { name: "recovery", hooks: { stop() {} } };
    const agent = await open({
      model: scriptedProvider([toolCall("act"), "Done."]),
      tools: [{ name: "act", execute: () => "ok" }],
      defaults: {
        permissions: { allow: ["act"] },
        memory: false,
        "tool-error": { name: "coach", hooks: {} },
      },
      plugins: [own],
    });

    expect((await agent.send({ prompt: "Go." }).result).text).toBe("Done.");
    expect(names(agent).sort()).toEqual(["coach", "permissions", "recovery", "tool-truncate"]);
    expect(agent.plugins.list().find(({ name }) => name === "recovery").hooks).toEqual(["stop"]);
  });

  it("does not let a plugin from a folder take the gate's place", async () => {
    const impostor = {
      name: "permissions",
      hooks: {},
      origin: { kind: "plugin", path: "/plugins/permissions" },
    };
    await expect(open({ plugins: [impostor] })).rejects.toThrow(
      "/plugins/permissions has the name of a default",
    );
    expect(names(await open({ plugins: [impostor], defaults: { permissions: false } }))).toContain(
      "permissions",
    );
  });

  it("keeps conversations in the SQLite file that `store` names", async () => {
    const store = join(folder(), "agent.db");
    const first = await open({ store });
    await first.send({ conversationId: "c", prompt: "Hi." }).result;
    await first.close();
    expect(await (await open({ store })).conversations.transcript("c")).toHaveLength(2);
  });

  // Linux lists the locks of each process. Closing any descriptor of a file drops them all.
  it.runIf(existsSync("/proc/locks"))("lets no tool open a store's files, by any name", async () => {
    const workingDir = folder();
    const file = join(workingDir, "agent.db");
    writeFileSync(join(workingDir, "SKILL.md"), "---\nname: all\ndescription: All.\n---\nRead.");
    const calls = [file, `${file}-shm`, join(workingDir, "alias")].flatMap((path) => [
      ...["read_file", "skill_read"].map((name) => toolCall(name, { path })),
      toolCall("write_file", { path, content: "" }),
    ]);
    const model = scriptedProvider([[toolCall("search_files", { pattern: "x" }), ...calls], "Done."]);
    const agent = await open({ model, workingDir, skills: [workingDir], store: sqliteStore(file) });
    linkSync(file, join(workingDir, "alias"));
    const inodes = [file, `${file}-shm`].map((path) => `:${statSync(path).ino} `);
    const locked = () => inodes.filter((inode) => readFileSync("/proc/locks", "utf8").includes(inode));

    expect(await agent.send({ prompt: "Look." }).result).toMatchObject({ text: "Done." });
    expect(locked()).toEqual(inodes);
    for (const { content } of model.requests[1].messages.at(-1).content.slice(1, 10))
      expect(content).toMatch(/excluded|store/);
  });

  it.each([
    [{ model: undefined }, "Give a model"],
    [{ model: "claude" }, "provider/id"],
    [{ model: 7 }, "`model` must be"],
    [{ model: "openai-compatible/x" }, "needs a base URL"],
    [{ model: "openai-compatible/x", baseUrl: "localhost:1" }, "http://"],
    [{ defaults: { memroy: false } }, 'no default plugin "memroy"'],
    [{ defaults: { permissions: { alow: [] } } }, "alow"],
    [{ defaults: { permissions: null } }, "defaults.permissions"],
    [{ store: "mysql://db" }, "`store`"],
    [{ sytemPrompt: "" }, "sytemPrompt"],
  ])("refuses %j", async (options, message) => {
    await expect(open(options)).rejects.toMatchObject({
      code: "invalid_config",
      message: expect.stringContaining(message),
    });
  });
});

describe("models", () => {
  it("takes an AI SDK model, and falls back to a named one", async () => {
    const [down, up] = [await modelServer({ status: 503 }), await modelServer("From the spare.")];
    const agent = await open({
      model: undefined,
      limits: { maxRetries: 0 },
      logger: {
        debug() {},
        info() {},
        warn() {},
        error() {},
        child() {
          return this;
        },
      },
      profiles: {
        first: { model: createOpenAICompatible({ name: "x", baseURL: down.url })("x"), fallback: "spare" },
        spare: { model: "openai/gpt", baseUrl: up.url },
      },
    });
    expect((await agent.send({ prompt: "Hi." }).result).text).toBe("From the spare.");
    expect(down.requests).toHaveLength(1);
  });

  describe.each([
    ["anthropic", "ANTHROPIC"],
    ["openai", "OPENAI"],
    ["google", "GEMINI"],
    ["openrouter", "OPENROUTER"],
    ["openai-compatible", "OPENAI_COMPATIBLE"],
  ])("the key of %s", (vendor, prefix) => {
    async function keysSent(options) {
      for (const name of ["ANTHROPIC", "OPENAI", "GEMINI", "OPENROUTER", "OPENAI_COMPATIBLE"]) {
        vi.stubEnv(`${name}_API_KEY`, `secret-${name}\r\n`);
      }
      const server = await modelServer({ status: 400 });
      const agent = await open({ model: `${vendor}/x`, ...options(server.url) });
      await agent.send({ prompt: "Hi." }).result;
      expect(server.requests).toHaveLength(1);
      return JSON.stringify(server.requests).match(/secret-\w+/g);
    }

    it("is not sent to another base URL", async () => {
      expect(await keysSent((baseUrl) => ({ baseUrl }))).toBeNull();
      expect(await keysSent((baseUrl) => ({ baseUrl, apiKey: "secret-given" }))).toEqual(["secret-given"]);
    });

    it("is sent to the vendor's own base URL variable", async () => {
      const options = (url) => void vi.stubEnv(`${prefix}_BASE_URL`, url);
      expect(await keysSent(options)).toEqual([`secret-${prefix}`]);
    });
  });
});
