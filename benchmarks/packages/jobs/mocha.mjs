import Mocha from "mocha";
import assert from "node:assert";

export default async () => {
  const [mocha, lines] = [new Mocha({ reporter: function () {}, timeout: 0 }), []];
  mocha.suite.addTest(new Mocha.Test("brews", (done) => void setTimeout(done)));
  mocha.suite.addTest(new Mocha.Test("spills", async () => assert.deepStrictEqual([1], [2])));
  mocha.suite.addTest(new Mocha.Test("throws late", (done) => void setTimeout(() => assert.fail("late"))));
  await new Promise((done) => mocha.run(done).on("test end", (test) => lines.push(`${test.title} ${test.state}`)));
  return lines.join();
};
