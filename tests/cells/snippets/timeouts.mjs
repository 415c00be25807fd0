const slow = (signal) => new Promise((resolve, reject) => {
  const timer = setTimeout(resolve, 60_000);
  signal.addEventListener("abort", () => { clearTimeout(timer); reject(signal.reason); }, { once: true });
});
try { await slow(AbortSignal.timeout(5)); } catch (error) { console.log(error.name, "-", error.message); }
const controller = new AbortController();
queueMicrotask(() => controller.abort());
await slow(controller.signal).catch((error) => console.log(error.name, "-", error.message, error instanceof DOMException));
