class HttpError extends Error {
  constructor(status, options) { super(`HTTP ${status}`, options); this.name = "HttpError"; this.status = status; }
}
async function retry(task, attempts = 4) {
  for (let attempt = 1; ; attempt++) {
    try { return await task(attempt); } catch (error) {
      if (attempt === attempts) throw new Error("gave up", { cause: error });
      console.log(`attempt ${attempt} failed: ${error}`);
      await new Promise((resolve) => setTimeout(resolve, 2 ** attempt));
    }
  }
}
async function main() {
  console.log(await retry(async (n) => { if (n < 3) throw new HttpError(503); return { ok: true, n }; }));
  await retry(() => Promise.reject(new HttpError(429)), 2).catch((e) => console.log(e.message, e.cause.status, JSON.stringify(e.cause)));
}
main().catch(console.error);
