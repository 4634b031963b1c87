import { expect, it } from "vitest";
import { call, echo, modelServer } from "../../model-server.fixture.js";
import { jsonLines, sandbox, until } from "../command.fixture.js";

const TOOL = `export default {
  defaultRiskLevel: "low",
  execute: (_, ctx) => ctx.suspend({ data: { job: 7 } }),
  resume: ({ data, result }) => "Job " + data.job + " gave " + result.rows + " rows.",
};`;

it("shows a call that a plugin's own process suspended, and resolves it from another", async () => {
  const { run, path } = sandbox({ "jobs/package.json": '{"name":"jobs"}', "jobs/tools/export.js": TOOL });
  const { flags } = await modelServer([call("export", {}), echo]);
  const asked = await run(["run", ...flags, "--plugin", path("jobs"), "Export it"]);
  expect(asked).toMatchObject({ status: 3, stdout: "", stderr: expect.stringContaining('{"job":7}') });
  expect(jsonLines((await run(["suspensions", "list", "--json"])).stdout)).toMatchObject([
    { data: { job: 7 } },
  ]);

  const args = /vellum-agent (suspensions resolve .*)/
    .exec(asked.stderr)[1]
    .replace("RESULT", '{"rows":3}')
    .split(" ");
  expect(await run(args)).toMatchObject({ status: 0, stdout: expect.stringContaining("Job 7 gave 3 rows.") });
});

it("says that a call still waits when a chat ends, and lets Ctrl-C stop the turn that its cancellation resumes", async () => {
  const { run, start, path } = sandbox({
    "jobs/package.json": '{"name":"jobs"}',
    "jobs/tools/export.js": TOOL,
  });
  const { flags, requests } = await modelServer([call("export", {}), { after: "hang" }]);
  const chat = await run([...flags, "--plugin", path("jobs")], { input: "Export it\n" });
  const [{ id }] = jsonLines((await run(["suspensions", "list", "--json"])).stdout);
  expect
    .soft(chat)
    .toMatchObject({ status: 3, stderr: expect.stringContaining(`suspensions resolve ${id}`) });

  const { child, done } = start(["suspensions", "cancel", id, ...flags, "--plugin", path("jobs")]);
  await until(() => expect(requests).toHaveLength(2));
  child.kill("SIGINT");
  expect(await done).toMatchObject({ status: 130, stderr: expect.stringContaining("(cancelled)") });
});
