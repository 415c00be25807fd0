import { expect } from "expect";

export default async () => {
  await expect(Promise.resolve({ cups: 2 })).resolves.toMatchObject({ cups: expect.any(Number) });
  try {
    expect({ teas: new Set(["green"]), lid: Buffer.of(1) }).toStrictEqual({ teas: new Set(["black"]), lid: Buffer.of(1) });
  } catch (error) {
    return error.message;
  }
};
