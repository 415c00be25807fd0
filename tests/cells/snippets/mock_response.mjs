const response = new Response(JSON.stringify({ items: [{ id: 1 }] }), { status: 201, headers: { "Content-Type": "application/json", "X-Total": "1" } });
console.log(response.ok, response.status, Object.fromEntries(response.headers), await response.clone().json());
const upper = new TransformStream({ transform: (chunk, controller) => controller.enqueue(chunk.toUpperCase()) });
for await (const chunk of response.body.pipeThrough(new TextDecoderStream()).pipeThrough(upper)) console.log(chunk);
console.log(await new Blob(["a,b\n", "1,2"]).text(), new Headers({ a: "1" }));
