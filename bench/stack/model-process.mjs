// The model, in a process of its own, so that its CPU time is nobody's.
import { startModel } from "./model.mjs";

const sent = { requests: 0, bytes: 0 };
const { url } = await startModel({
  ...JSON.parse(process.argv[2]),
  onRequest(body) {
    sent.requests++;
    sent.bytes += body.length;
  },
});
process.send(url);

// Asked after each contender: how much it sent, which shows that it kept its history.
process.on("message", () => {
  process.send(sent);
  Object.assign(sent, { requests: 0, bytes: 0 });
});
process.on("disconnect", () => process.exit());
