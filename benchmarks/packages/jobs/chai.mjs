import { expect } from "chai";

export default async () => {
  expect(new Map([[1, Buffer.of(2)]])).to.deep.equal(new Map([[1, Buffer.of(2)]]));
  try {
    expect({ teas: ["green"] }).to.have.nested.property("teas[0]", "black");
  } catch (error) {
    return error.message;
  }
};
