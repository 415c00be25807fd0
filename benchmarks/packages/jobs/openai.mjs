import OpenAI from "openai";

export default async (origin) => {
  const client = new OpenAI({ baseURL: `${origin}/v1`, apiKey: "made-up", maxRetries: 0 });
  return JSON.stringify(await client.chat.completions.create({ model: "echo", messages: [{ role: "user", content: "Tea?" }] }));
};
