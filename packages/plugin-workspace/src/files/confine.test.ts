import { linkSync, lstatSync, readdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { previewChange } from "../index.js";
import { project, refusal } from "../workspace.fixture.js";

function linked() {
  const files = project({ "src/a.txt": "inside\n", "../project-2/b.txt": "secret\n" });
  symlinkSync("../outside", files.at("door"));
  symlinkSync("../outside/secret.txt", files.at("file-link"));
  symlinkSync("../outside/new.txt", files.at("dangling"));
  symlinkSync("dangling", files.at("chain"));
  symlinkSync("../outside/missing", files.at("dangling-folder"));
  return files;
}

test("no file tool leaves the working directory", async () => {
  const { call, at, dir, bytes } = linked();
  const paths = ["..", "../outside/secret.txt", "src/../../outside/new.txt", at("../outside/secret.txt")];
  paths.push("../project-2/b.txt", "door", "door/secret.txt", "door/new/deep.txt", "file-link");
  paths.push("dangling", "chain", "dangling-folder/a.txt", "~/a.txt");
  for (const path of paths) {
    const input = { path, pattern: "secret", content: "x", old_text: "secret", new_text: "x" };
    for (const name of ["read_file", "list_files", "search_files", "write_file", "edit_file"]) {
      expect(await call(name, input), `${name} ${path}`).toEqual(refusal(/outside the working directory/));
      expect(await previewChange({ name, input }, dir)).toBeNull();
    }
  }
  expect(readdirSync(at("../outside"))).toEqual(["secret.txt"]);
  expect(String(bytes("../outside/secret.txt"))).toBe("outside secret\n");
});

test("walks and globs follow no link", async () => {
  const { call, text, at } = linked();
  expect(await text("search_files", { pattern: "secret", include_ignored: true })).toBe("Nothing found.");
  for (const glob of ["door/*", "{..,x}/outside/*"]) {
    expect(await text("list_files", { glob })).toMatch(/^Nothing found/);
  }
  for (const glob of ["../outside/*", at("../outside/*")]) {
    expect(await call("list_files", { glob })).toEqual(refusal(/glob cannot/));
  }
});

test("links that stay inside work, and a write keeps them links", async () => {
  const { call, text, at, bytes } = project({ "real/a.txt": "one\n", "..name": "dots\n" });
  symlinkSync("real/a.txt", at("alias"));
  symlinkSync("project", at("../by-link"));
  await call("write_file", { path: "alias", content: "two\n" });
  expect(lstatSync(at("alias")).isSymbolicLink()).toBe(true);
  expect(String(bytes("real/a.txt"))).toBe("two\n");
  expect(await text("read_file", { path: "..name" })).toBe("1\tdots");
  const viaLink = await call("read_file", { path: at("../by-link/alias") }, { workingDir: at("../by-link") });
  expect(viaLink.content).toBe("1\ttwo");
});

test("a loop of links is refused", async () => {
  const { call, at } = project();
  symlinkSync("b/b", at("a"));
  symlinkSync("a/a", at("b"));
  expect(await call("write_file", { path: "a", content: "" })).toEqual(refusal(/loop/));
});

test("a write does not reach the other name of a hard link", async () => {
  const { call, at, bytes } = project();
  linkSync(at("../outside/secret.txt"), at("hard"));
  await call("write_file", { path: "hard", content: "changed\n" });
  expect([String(bytes("hard")), String(bytes("../outside/secret.txt"))]).toEqual([
    "changed\n",
    "outside secret\n",
  ]);
});

test("excluded paths cannot be read, listed, searched or written", async () => {
  const { call, text, at } = project({ "data/db": "secret", "database.md": "public" }, { exclude: ["data"] });
  symlinkSync("data", at("alias"));
  for (const path of ["data/db", "DATA/db", "alias/db", "./data/new"]) {
    expect(await call("read_file", { path })).toEqual(refusal(/excluded/));
    expect(await call("write_file", { path, content: "" })).toEqual(refusal(/excluded/));
  }
  expect(await text("list_files", { include_ignored: true })).toBe("alias (link)\ndatabase.md");
  expect(await text("search_files", { pattern: "." })).toBe("database.md:1:public");
});
