const log = String.raw`10.0.0.1 - - [10/Oct/2023:13:55:36 +0000] "GET /api/users?id=7 HTTP/1.1" 200 2326
10.0.0.2 - - [10/Oct/2023:13:55:39 +0000] "POST /login HTTP/1.1" 401 128
10.0.0.1 - - [10/Oct/2023:13:56:01 +0000] "GET /api/orders HTTP/1.1" 500 0`;
const pattern = /^(?<ip>\S+) .* \[(?<time>[^\]]+)\] "(?<method>\w+) (?<path>\S+)[^"]*" (?<status>\d{3}) (?<bytes>\d+)$/gm;
const entries = Array.from(log.matchAll(pattern), (match) => match.groups);
console.log(entries[0]);
console.log(Map.groupBy(entries.map((e) => +e.status), (status) => `${Math.trunc(status / 100)}xx`));
console.log("v2.10.3".match(/(\d+)\.(\d+)/));
console.log(new RegExp(RegExp.escape("/api/users?id=7")).test(log));
