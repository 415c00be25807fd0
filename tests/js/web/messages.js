const headers = new Headers([["B", " 1 "], ["a", "2"], ["b", "3"], ["Set-Cookie", "x"], ["set-cookie", "y"]]);
assertEqual([...headers], [["a", "2"], ["b", "1, 3"], ["set-cookie", "x"], ["set-cookie", "y"]]);
assertThrows(TypeError, () => headers.set("a b", ""));
assertThrows(TypeError, () => headers.set("a", "x\r\ny: z"));
assertThrows(TypeError, () => new Request("a:b", { body: "text" }));
assertThrows(TypeError, () => new Request("/relative"));
assertThrows(RangeError, () => new Response("", { status: 99 }));

(async () => {
  const first = new Request("a:b", { method: "put", body: new URLSearchParams({ a: "1 2" }) });
  const second = new Request(first);
  assertEqual([first.bodyUsed, second.method, await second.text()], [true, "PUT", "a=1+2"]);
  assert(second.headers.get("content-type").startsWith("application/x-www-form-urlencoded"));

  const response = Response.json({ a: 1 }, { status: 201 });
  assertEqual([await response.clone().json(), response.ok], [{ a: 1 }, true]);
  assertEqual((await response.arrayBuffer()).byteLength, 7);
  assert(await response.text().then(() => false, (error) => error instanceof TypeError));
  assertEqual([Response.error().ok, Response.redirect("a:b").headers.get("location")], [false, "a:b"]);
})();
