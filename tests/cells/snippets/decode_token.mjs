const token = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiI0MiIsIm5hbWUiOiJab8OrIiwiZXhwIjoxNzAwMDAwMDAwfQ.c2ln";
const payload = token.split(".")[1];
console.log(JSON.parse(Buffer.from(payload, "base64url").toString("utf8")));
console.log(JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(payload), (c) => c.charCodeAt(0)))).name);
const bytes = new TextEncoder().encode("héllo");
console.log(bytes, Buffer.from(bytes), bytes.toBase64(), bytes.toHex(), btoa("user:pass"), bytes.buffer);
