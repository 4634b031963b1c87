import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { sandbox } from "../command.fixture.js";

test("store copy shows its progress, leaves an older source as it was, and refuses to copy twice", async () => {
  const old = gunzipSync(
    readFileSync(new URL("../../../released-stores/format-2/sqlite.db.gz", import.meta.url)),
  );
  const { run, path } = sandbox({ "project/old.db": old });
  const first = await run(["store", "copy", "old.db", "new.db"]);
  expect(first).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Copied and checked \d+ conversations/),
  });
  expect(first.stderr).toMatch(/copying: 100%.*checking: 100%/s);
  expect(readFileSync(path("project/old.db")).equals(old)).toBe(true);
  expect(await run(["store", "copy", "old.db", "new.db"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("is not empty"),
  });
});
