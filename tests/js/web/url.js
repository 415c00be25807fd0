const url = new URL("../b c?x=1&y=é#h", "HTTPS://user:pw@Bücher.example:443/a/z/");
assertEqual(url.href, "https://user:pw@xn--bcher-kva.example/a/b%20c?x=1&y=%C3%A9#h");
assertEqual([url.origin, url.port, url.searchParams.get("y")], ["https://xn--bcher-kva.example", "", "é"]);

url.port = 8080;
url.port = "not a port";
url.hash = url.username = url.password = "";
url.searchParams.append("z", "a b&~");
url.searchParams.delete("y");
assertEqual(JSON.stringify(url), '"https://xn--bcher-kva.example:8080/a/b%20c?x=1&z=a+b%26%7E"');
const parameters = url.searchParams;
url.search = "only";
assertEqual([...parameters], [["only", ""]]);
parameters.delete("only");
assertEqual(url.search, "");
url.href = "a:b?c=d";
assertEqual(parameters.get("c"), "d");

assertThrows(TypeError, () => new URL("/relative"), "Invalid URL");
assertThrows(TypeError, () => (url.href = "nonsense"));
assertEqual([URL.canParse("a", "b"), URL.parse("a"), URL.canParse("a", "b:/")], [false, null, true]);

const query = new URLSearchParams("?b=1&a=%zz+%FF&&b=2=3");
assertEqual([query.size, query.getAll("b"), query.get("a"), query.has("b", "9")], [3, ["1", "2=3"], "%zz \ufffd", false]);
query.set("b", 0);
query.sort();
assertEqual([...query.keys()], ["a", "b"]);
assertEqual(`${new URLSearchParams({ a: 1 })}&${new URLSearchParams([["b", 2]])}`, "a=1&b=2");
assertThrows(TypeError, () => new URLSearchParams([["lonely"]]));
