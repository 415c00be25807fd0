import { MockAgent, request } from "undici";

export default async () => {
  const dispatcher = new MockAgent();
  dispatcher.disableNetConnect();
  dispatcher.get("http://pot.invalid").intercept({ path: "/tea" }).reply(418, { cups: 2 });
  const { statusCode, body } = await request("http://pot.invalid/tea", { dispatcher });
  return `${statusCode} ${await body.text()}`;
};
