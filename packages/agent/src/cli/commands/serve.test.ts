import { expect, it } from "vitest";
import { call, modelServer } from "../../model-server.fixture.js";
import { sandbox, until } from "../command.fixture.js";

async function listening({ output }) {
  const [, url, token] = await until(() => /Listening on (\S+)\nToken: (\S+)/.exec(output.stdout).slice());
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const post = async (path, body) =>
    (await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) })).json();
  return { url, post };
}

it("serves turns behind a token, and lets a running one finish after SIGTERM", async () => {
  const { start, run } = sandbox();
  const draining = () => until(() => expect(server.output.stderr).toContain("draining"));
  const { flags, requests } = await modelServer(() => draining().then(() => "Finished in time."));
  const server = start(["serve", "--port", "0", ...flags]);
  const { url, post } = await listening(server);
  expect((await fetch(`${url}/conversations`)).status).toBe(401);
  expect((await fetch(`${url}/inspector`)).status).toBe(404);

  const { id } = await post("/conversations", {});
  await post(`/conversations/${id}/messages`, { prompt: "Hi" });
  await until(() => expect(requests).toHaveLength(1));
  server.child.kill("SIGTERM");
  expect((await server.done).status).toBe(0);
  expect((await run(["conversations", "show", id])).stdout).toContain("Finished in time.");
});

it("answers, from the inspector, an approval that began in another directory", async () => {
  const { start, run, read } = sandbox({ "elsewhere/a.txt": "untouched" });
  const { flags } = await modelServer([call("write_file", { path: "a.txt", content: "written" }), "Done."]);
  const inspector = start(["inspect", "--port", "0", ...flags], { cwd: "elsewhere" });
  const id = /approve (\S+)/.exec((await run(["run", ...flags, "Write"])).stderr)[1];
  const { url, post } = await listening(inspector);

  expect((await fetch(`${url}/inspector`)).status).toBe(200);
  expect(await post(`/approvals/${id}?wait=true`, { approve: true })).toMatchObject({ text: "Done." });
  expect([read("project/a.txt"), read("elsewhere/a.txt")]).toEqual(["written", "untouched"]);
});
