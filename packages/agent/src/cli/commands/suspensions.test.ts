import { expect, it } from "vitest";
import { call, echo, modelServer } from "../../model-server.fixture.js";
import { jsonLines, sandbox } from "../command.fixture.js";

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
