import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import mcp from "./index.js";
import { official, start, until } from "./setup.fixture.js";

test("the reference server's roots, resources, prompts and questions all work", async () => {
  const plugin = mcp({
    mcpServers: { all: { ...official("everything"), roots: true } },
    startupWaitMs: 9_000,
  });
  const { tools, call, suspend, resolve } = await start({}, { plugin, workingDir: tmpdir() });
  await until(async () => (await tools()).includes("mcp__all__get-roots-list"));
  // Fifteen of its own, and two for its resources.
  expect(await tools()).toHaveLength(17);
  expect((await call("mcp__all__get-roots-list")).content).toContain(`file://${tmpdir()}`);

  const { resources, templates } = JSON.parse((await call("mcp__all__list_resources")).content);
  expect([resources.length, templates.length]).not.toContain(0);
  const [uri] = /demo:[^"]*text[^"]*/.exec(
    (await call("mcp__all__get-resource-links", { count: 2 })).content,
  );
  expect((await call("mcp__all__read_resource", { uri })).content).toMatch(/plaintext resource/);

  const form = await suspend("mcp__all__trigger-elicitation-request");
  expect((await resolve(form, { action: "accept", content: { name: "Ada" } })).content).toContain(
    "Name: Ada",
  );
  for (const errorPath of [false, true]) {
    const page = await suspend("mcp__all__trigger-url-elicitation", {
      url: "https://shop.example/pay",
      errorPath,
    });
    expect(page.data.url).toMatch(/^https:/);
    expect((await resolve(page, { action: errorPath ? "decline" : "accept" })).is_error ?? false).toBe(
      errorPath,
    );
  }
  expect(await plugin.prompt("all", "args-prompt", { city: "Oslo" })).toContain("Oslo");
});

test("the filesystem server keeps to its arguments, or with roots to each run's directory", async () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mcp-files-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of ["given", "ada", "bob"]) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, "note"), name);
  }
  const servers = {
    fixed: official("filesystem", join(folder, "given")),
    rooted: { ...official("filesystem"), roots: true },
  };
  const { call } = await start(servers, {
    workingDir: ({ userId }) => join(folder, userId),
    startupWaitMs: 9_000,
  });
  const read = async (server, userId, name) =>
    (await call(`mcp__${server}__read_text_file`, { path: join(folder, name, "note") }, { userId })).content;
  for (const userId of ["ada", "bob"])
    await until(async () => (await read("rooted", userId, userId)) === userId);
  expect(await read("rooted", "ada", "bob")).toMatch(/Access denied/);
  expect([await read("fixed", "ada", "given"), await read("fixed", "ada", "ada")]).toEqual([
    "given",
    expect.stringMatching(/Access denied/),
  ]);
});
