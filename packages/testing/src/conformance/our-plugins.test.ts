import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { startServer, TOKEN } from "../../../plugin-agentdox/src/server.fixture.js";
import { tempFolder } from "../../../store-sql/src/databases.fixture.js";
import { checkPlugin } from "../index.js";

/** Options for the plugins that would do nothing without any. */
const OPTIONS = {
  "plugin-agentdox": async () => ({ url: (await startServer()).url, token: TOKEN, scope: "shop" }),
  "plugin-tape": () => ({ file: join(tempFolder(), "a.tape") }),
  "plugin-permissions": () => ({ ask: ["lookup"] }),
};

const folders = readdirSync(new URL("../../..", import.meta.url)).filter((name) =>
  /^plugin-(?!api$)/.test(name),
);

it.each(folders)("%s conforms", async (folder) => {
  const { default: make } = await import(`../../../${folder}/src/index.ts`);
  const options = await OPTIONS[folder]?.();
  const { checks } = await checkPlugin(() => make(options), { slowHookMs: 5000 });
  expect(checks.filter(({ problems }) => problems.length > 0)).toEqual([]);
});
