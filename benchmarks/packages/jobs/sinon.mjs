import fs from "node:fs";
import sinon from "sinon";

export default async () => {
  const [clock, spy] = [sinon.useFakeTimers(1000), sinon.spy()];
  sinon.stub(fs, "readFileSync").returns("stubbed");
  setInterval(() => spy(Date.now(), fs.readFileSync("a"), performance.now()), 400);
  await clock.tickAsync(1000);
  sinon.restore();
  return JSON.stringify(spy.args);
};
