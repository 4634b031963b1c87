import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runHook } from "@vellumai/testing";
import ts from "typescript";
import { expect, it } from "vitest";

const pages = ["../README.md", ...readdirSync(import.meta.dirname, { recursive: true })].filter((name) =>
  name.endsWith(".md"),
);
const redactors = pages.flatMap((page) =>
  [...readFileSync(join(import.meta.dirname, page), "utf8").matchAll(/^```ts.*\n([\s\S]*?)^```/gm)]
    .map(([, code]) => [page, code])
    .filter(([, code]) => code.includes("toolResponse") && code.includes(".replace")),
);

it("finds the README's redactor", () => {
  expect(redactors.map(([page]) => page)).toContain("../README.md");
});

it.each(redactors)("the redactor in %s covers all of a result's text", async (_, code) => {
  const { outputText } = ts.transpileModule(code, {
    compilerOptions: { module: "esnext", target: "es2023" },
  });
  const [shown] = Object.values(
    await import(`data:text/javascript;base64,${Buffer.from(outputText).toString("base64")}`),
  );
  const plugin = shown.hooks ? shown : { name: "shown", hooks: { "post-tool-use": shown } };

  const secret = "sk-hunter2";
  const source = { type: "base64", media_type: "application/pdf", data: "AAAA" };
  const contentBlocks = [
    { type: "text", text: secret },
    { type: "file", source, extracted_text: secret },
  ];
  const toolResponse = { type: "tool_result", tool_use_id: "1", content: secret, contentBlocks };
  const { context } = await runHook(plugin, "post-tool-use", { toolResponse });
  expect(context.toolResponse.contentBlocks).toHaveLength(2);
  expect(JSON.stringify(context.toolResponse)).not.toContain("hunter2");
});
