const csv = `name,age,city,notes\r\n"Smith, Jane",34,Zürich,"said ""hi"""\r\nBob,,東京,\r\n`;
const parseLine = (line) => [...line.matchAll(/(?:^|,)(?:"(?<quoted>(?:[^"]|"")*)"|(?<plain>[^,]*))/g)]
  .map(({ groups }) => groups.quoted?.replaceAll('""', '"') ?? groups.plain);
const [header, ...rows] = csv.trim().split(/\r?\n/).map(parseLine);
const records = rows.map((row) => Object.fromEntries(header.map((key, i) => [key, key === "age" ? Number(row[i] || NaN) : row[i]])));
console.log(records);
console.table(records, ["name", "city"]);
console.log(JSON.stringify(records, null, 2));
