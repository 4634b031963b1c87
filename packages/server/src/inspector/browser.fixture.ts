import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { recorder } from "../index.js";
import { runtimeFor, start } from "../server.fixture.js";

const chromiumPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
  .find(existsSync);

/** Keeps the browser from making connections of its own. */
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function launch() {
  if (!chromiumPath) throw new Error("REQUIRE_SERVICES is set, but there is no chromium on PATH.");
  return chromium.launch({ executablePath: chromiumPath, args: QUIET });
}

/** Tests that share one browser. `visit` fails a test on a script error, a policy violation or a request elsewhere. */
export function inChromium(define) {
  const isSkipped = !chromiumPath && process.env.REQUIRE_SERVICES !== "1";
  if (isSkipped) console.warn("Skipping browser tests: there is no chromium on PATH.");

  describe.skipIf(isSkipped)("in Chromium", () => {
    let browser: Awaited<ReturnType<typeof launch>>;
    beforeAll(async () => {
      browser = await launch();
    });
    afterAll(() => browser?.close());

    define(async function visit(url, options) {
      const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
      page.setDefaultTimeout(45_000);
      const problems = [];
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (line) => /Policy|Trusted/.test(line.text()) && problems.push(line.text()));
      page.on("request", (sent) => sent.url().startsWith(new URL(url).origin) || problems.push(sent.url()));
      onTestFinished(async () => {
        await page.context().close();
        expect(problems).toEqual([]);
      });
      await page.goto(url);
      return page;
    });
  });
}

export const see = (scope, text) => scope.getByText(text).first().waitFor();
export const click = (scope, name) => scope.getByRole("button", { name }).click();
export const eventually = (read) => expect.poll(read, { timeout: 45_000, interval: 20 });

export const total = (page, name) =>
  page.locator(".totals div", { hasText: name }).locator("dd").textContent();

const data =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
export const PIXEL = { type: "image", source: { type: "base64", media_type: "image/png", data } };

/** A server with the inspector, which keeps diffs. */
export async function inspect({ keepDiffs = true, plugins = [], ...options } = {}, serverOptions = {}) {
  const inspector = recorder({ keepDiffs });
  const runtime = await runtimeFor({ plugins: [...plugins, inspector], ...options });
  return start({ runtime, inspector, ...serverOptions });
}
