import got from "got";

export default async (origin) => JSON.stringify(await got.post(`${origin}/echo`, { json: { cups: 2 }, retry: { limit: 0 } }).json());
