import { createHash, createHmac, randomUUID } from "node:crypto";
import crypto from "crypto";

console.log(createHash("md5").update("hello").digest("hex"), createHmac("sha256", "key").update("body").digest("base64"));
const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode("hello"));
console.log([...new Uint8Array(digest)].map((b) => b.toString(16).padStart(2, "0")).join(""));
console.log(/^[\da-f-]{36}$/.test(randomUUID()));
