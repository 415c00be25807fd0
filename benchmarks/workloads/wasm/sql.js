// load: sql.js/dist/sql-wasm.js sql.js/dist/sql-wasm.wasm
var SQL;
async function start(bytes) {
  SQL = await initSqlJs({ wasmBinary: bytes });
  return JSON.stringify(new SQL.Database().exec("SELECT sqlite_version(), 6 * 7"));
}
function run(seed) {
  const g = inputs(seed);
  const db = new SQL.Database();
  db.run("CREATE TABLE sales (id INTEGER PRIMARY KEY, region TEXT, word TEXT, quantity INT, price REAL); BEGIN");
  const insert = db.prepare("INSERT INTO sales VALUES (?, ?, ?, ?, ?)");
  for (let id = 0; id < 300; id++) insert.run([id, g.pick(["north", "south", "east"]), g.word(), g.rnd(9), g.rnd(9900) / 100]);
  insert.free();
  db.run(`WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 20)
          INSERT INTO sales SELECT id + 300 * n, region, word || n, quantity + n, price * n FROM sales, copies;
          CREATE INDEX by_word ON sales (word); COMMIT`);
  const answers = db.exec(`
    SELECT region, count(*), round(sum(quantity * price), 2) FROM sales GROUP BY region ORDER BY region;
    SELECT a.word, count(*) AS pairs FROM sales a JOIN sales b ON a.word = b.word AND a.id < b.id
      GROUP BY a.word ORDER BY pairs DESC, a.word LIMIT 10;
    SELECT id, upper(word), rank() OVER (PARTITION BY region ORDER BY price DESC) FROM sales
      WHERE word LIKE '%er%' ORDER BY 3, id LIMIT 10`);
  db.close();
  return JSON.stringify(answers);
}
