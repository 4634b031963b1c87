import { scriptedProvider } from "@vellumai/testing";
import { expect, it } from "vitest";
import { click, inChromium, see } from "../../../../server/src/inspector/browser.fixture.js";
import { describeWith, tempDatabase } from "../../../../store-sql/src/databases.fixture.js";
import { createAgent } from "../../create-agent.js";
import { call, modelServer } from "../../model-server.fixture.js";
import { sandbox, until } from "../command.fixture.js";

const addressOf = ({ output }) => until(() => /Inspector: (\S+)/.exec(output.stdout)[1]);

inChromium((visit) => {
  it("shows the folder and the diff of a write that run left waiting elsewhere", async () => {
    const { start, run, read, path } = sandbox({
      "project/a.txt": "kept\nold\n",
      "elsewhere/a.txt": "other",
    });
    const write = call("write_file", { path: "a.txt", content: "kept\nnew\n" });
    const { flags } = await modelServer([call("read_file", { path: "a.txt" }), write, "Done."]);
    const inspector = start(["inspect", "--port", "0", ...flags], { cwd: "elsewhere" });
    await run(["run", ...flags, "Write"]);
    const page = await visit(await addressOf(inspector));
    const card = page.getByRole("region", { name: "Approval for write_file" });
    await see(card, path("project"));
    expect(await card.locator("del, ins").allTextContents()).toEqual(["old", "new"]);
    await click(card, "Approve");
    await see(page, "no_tool_calls");
    expect([read("project/a.txt"), read("elsewhere/a.txt")]).toEqual(["kept\nnew\n", "other"]);
  });

  it("says that a turn was interrupted once its server has been killed, and resumes it when asked", async () => {
    const { start } = sandbox({ "workspace/config.json": { limits: { leaseMs: 3000 } } });
    const { flags } = await modelServer([{ text: "Half of ", after: "hang" }, "All of it."]);
    const inspect = (port) => start(["inspect", "--port", port, "--token", "t", ...flags]);
    const first = inspect("0");
    const address = await addressOf(first);
    const page = await visit(address);
    await page.getByLabel("Message", { exact: true }).fill("Tell me.");
    await click(page, "Send");
    await see(page, "Half of");
    first.child.kill("SIGKILL");
    await see(page.getByRole("status"), "Offline");

    inspect(new URL(address).port);
    await see(page.getByRole("status"), "Interrupted");
    await see(page.getByRole("listbox", { name: "Conversations" }), "interrupted");
    await click(page, "Resume");
    await see(page, "All of it.");
    await see(page, "This turn cannot be replayed");
    await see(page.getByRole("status"), "Live");
  });

  it("replays a turn with a plugin as it has been edited since, and saves it as a tape", async () => {
    const redactor = (word) =>
      `export default ({ content: [block] }) => void (block.text = block.text.replace("${word}", "[hidden]"));`;
    const hook = "workspace/hooks/user-input.js";
    const { start, run, write, path } = sandbox({ [hook]: redactor("hunter2") });
    const { flags, requests } = await modelServer("Noted.");
    const page = await visit(await addressOf(start(["inspect", "--port", "0", ...flags])));
    await page.getByLabel("Message", { exact: true }).fill("Tell Ada it is hunter2");
    await click(page, "Send");
    await see(page, "no_tool_calls");

    write(hook, redactor("Ada"));
    await click(page, "Replay");
    const report = page.getByRole("region", { name: "Replay" });
    await see(report.locator("ins"), "Tell [hidden] it is hunter2");
    await see(report.locator("del"), "Tell Ada it is [hidden]");

    page.once("dialog", (dialog) => dialog.accept());
    const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Save as tape")]);
    await download.saveAs(path("project/turn.tape"));
    expect(await run(["replay", "turn.tape"])).toMatchObject({
      stderr: "",
      status: 1,
      stdout: expect.stringContaining("Tell [hidden]"),
    });
    expect(requests).toHaveLength(1);
  });

  describeWith("TEST_DATABASE_URL", "with --database", () => {
    it("shows a turn that another program ran, and offers no way to send", async () => {
      const { start } = sandbox();
      const database = await tempDatabase();
      const desk = await createAgent({ model: scriptedProvider(["It is on its way."]), store: database });
      await desk.send({ userId: "customer", prompt: "Where is it?" }).result;
      await desk.close();
      const { flags } = await modelServer("Unused.");
      const page = await visit(
        await addressOf(start(["inspect", "--port", "0", "--database", database, ...flags])),
      );
      await see(page, "It is on its way.");
      await see(page, "so you can only read it");
      expect(await page.getByRole("button", { name: "Send" }).count()).toBe(0);
    });
  });
});

it("serve finishes, unasked, a turn that it accepted before it was killed", async () => {
  const { start } = sandbox({ "workspace/config.json": { limits: { leaseMs: 2000 } } });
  const { flags, requests } = await modelServer([{ text: "Half of ", after: "hang" }, "All of it."]);
  const headers = { authorization: "Bearer t", "content-type": "application/json" };
  const serve = async () => {
    const { child, output } = start(["serve", "--port", "0", "--token", "t", ...flags]);
    return {
      child,
      url: `${await until(() => /Listening on (\S+)/.exec(output.stdout)[1])}/conversations/c/messages`,
    };
  };
  const first = await serve();
  const body = JSON.stringify({ prompt: "Tell me." });
  expect((await fetch(first.url, { method: "POST", headers, body })).status).toBe(202);
  await until(() => expect(requests).toHaveLength(1));
  first.child.kill("SIGKILL");

  const { url } = await serve();
  await until(async () => expect(await (await fetch(url, { headers })).text()).toContain("All of it."));
});
