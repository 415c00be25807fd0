const rows = [[1, null, "CEO"], [2, 1, "CTO"], [3, 2, "Engineer"], [4, 3, "Intern"], [5, 1, "CFO"]];
const nodes = new Map(rows.map(([id, , title]) => [id, { title, reports: [] }]));
for (const [id, parent] of rows) nodes.get(parent)?.reports.push(nodes.get(id));
console.log(nodes.get(1));
(function print({ title, reports }) { console.group(title); reports.forEach(print); console.groupEnd(); })(nodes.get(1));
for (const [, parent] of rows) console.count(parent === 1 ? "direct" : "other");
