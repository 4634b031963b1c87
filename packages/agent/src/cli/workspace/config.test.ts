import { expect, it } from "vitest";
import { sandbox } from "../command.fixture.js";
import { configuredModels } from "./models.js";
import { findWorkspace } from "./workspace.js";

const clean = '{\n  "model": "openai-compatible/x",\n  "systemPrompt": "Café"\n}\n';
const open = (content, name = "config.json") =>
  findWorkspace({ workspace: sandbox({ [`workspace/${name}`]: content }).path("workspace") });

it.each([
  ["a byte-order mark and CRLF", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
  ["comments and a trailing comma", `// Mine\n${clean.replace('é"', 'é", /* why */')}`],
  ["another letter case", clean, "Config.JSON"],
])("reads a config with %s", async (_, content, name?) => {
  expect((await open(content, name)).config).toEqual({ model: "openai-compatible/x", systemPrompt: "Café" });
});

it.each([
  [Buffer.from(clean, "latin1"), "not UTF-8"],
  [clean.replace(",", ""), "line 3, column 3: not valid JSON (comma expected)"],
  [
    '{"defaults": {"permissions": {"deny": ["shell"],\n"deny": []}}}',
    'line 2, column 1: the key "deny" is given twice',
  ],
  [
    '{"profiles": {"a": {"model": "x/y", "baseURL": ""}}}',
    'profiles.a: unknown key "baseURL". The keys are: model, baseUrl',
  ],
  ['{"maxInputTokens": "8k"}', "maxInputTokens: Invalid input: expected number"],
  ["[]", "expected object"],
])("names what is wrong with %s", async (content, cause) => {
  await expect(open(content)).rejects.toThrow(cause);
});

it("never gives a flag's model the key of a configured one", async () => {
  const workspace = await open({
    model: "openai/x",
    apiKeyEnv: "WORK_KEY",
    profiles: { b: { model: "openai/y" } },
  });
  const [active] = configuredModels({
    flags: { model: "openai/x", baseUrl: "http://127.0.0.1:1" },
    workspace,
  }).values();
  expect(active.apiKeyEnv).toBeUndefined();
  expect([...configuredModels({ flags: { profile: "b" }, workspace }).keys()]).toEqual(["b", "main"]);
});
