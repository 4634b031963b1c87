import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findSkills } from "./index.js";
import { folderWith, skillFile } from "./skills.fixture.js";

const description = "Prices a café's menu";
const clean = `---\nname: menu\ndescription: ${description}\n---\nBody\n`;
const withField = (field) => clean.replace("description", `${field}\ndescription`);
const find = (content, name = "SKILL.md") => findSkills([folderWith({ [`menu/${name}`]: content })]);

test.each([
  ["a byte-order mark", `\ufeff${clean}`],
  ["CRLF", clean.replaceAll("\n", "\r\n")],
  ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
  ["a blank first line and trailing spaces", `\n${clean.replaceAll("\n", "  \n")}`],
  ["no body or last line end", clean.replace("\nBody\n", "")],
  ["no name", clean.replace("name: menu\n", "")],
  ["capital keys", clean.replace("description", "Description")],
  ["no space after a key", clean.replace("description: ", "description:")],
  ["a folded description", clean.replace(description, ">-\n  Prices a\n  café's menu")],
  ["a description on several lines", clean.replace(description, "Prices a\n  café's menu")],
  ["a quoted description", clean.replace(description, `"${description}"`)],
  ["nested metadata", withField("metadata:\n  vellum:\n    includes: [a, b]\n    emoji: 📋")],
  ["no-break spaces", withField("metadata:\n  author: team").replaceAll(" ", "\u00a0")],
  ["tabs", withField("metadata:\n\tauthor: team")],
  ["another field that is no YAML", withField("argument-hint: [file] [price]: both")],
  ["a body of 70,000 characters", clean + "word ".repeat(14_000)],
  ["a small file name", clean, "skill.md"],
])("reads a skill with %s", async (_, content, name) => {
  expect(await find(content, name)).toMatchObject({ skills: [{ name: "menu", description }], problems: [] });
});

test("an unquoted description is read as it is written, whatever punctuation it has", async () => {
  const pieces = fc.constantFrom(
    ": ",
    " #",
    "[",
    "]",
    "{",
    "*",
    "&",
    "!",
    "`",
    '"',
    "'",
    "\\",
    "- ",
    "a",
    "1",
  );
  const property = fc.asyncProperty(fc.array(pieces), async (parts) => {
    const written = `Use ${parts.join("")}.`.replace(/ +/g, " ");
    expect((await find(clean.replace(description, () => written))).skills[0]?.description).toBe(written);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ["# Menu\n", /front matter/],
  ["---\nname: menu\n---\nBody", /no "description"/],
  ["---\ndescription: >\n  a\n}{\n---\n", /not valid YAML/],
  [Buffer.from(clean, "latin1"), /not text in UTF-8/],
  [clean + "x".repeat(2 ** 20), /the limit is/],
  [clean, /no file named SKILL.md/, "SKILL.md.txt"],
])("names a skill that cannot be used, with the cause (%#)", async (content, cause, name) => {
  expect(await find(content, name)).toEqual({
    skills: [],
    problems: [{ file: expect.stringContaining("menu"), message: expect.stringMatching(cause) }],
  });
});

test("looks in groups and through links, but not inside a skill or dependencies; the first folder wins", async () => {
  const first = folderWith({
    "group/a/SKILL.md": skillFile("a"),
    "group/a/examples/x/SKILL.md": skillFile("x"),
    "node_modules/y/SKILL.md": skillFile("y"),
  });
  const [second, lone] = [
    folderWith({ "a/SKILL.md": skillFile("a") }),
    folderWith({ "SKILL.md": skillFile("b") }),
  ];
  symlinkSync(lone, join(first, "b"));
  symlinkSync(first, join(first, "loop"));
  const { skills, problems } = await findSkills([first, second, lone, join(first, "none")]);
  expect(skills.map(({ dir }) => dir)).toEqual([join(first, "group/a"), lone]);
  expect(problems.map(({ message }) => message)).toEqual([
    "There is no such folder.",
    expect.stringContaining('also named "a"'),
  ]);
});
