// Strings.
bench("tokenizer", () => {
  const source = range(600, (n) => `let ${WORDS[n % WORDS.length]}_${n} = (total + ${scrambled(n)}) * "text ${n}";`).join("\n");
  const KEYWORDS = new Set(["let", "const", "return"]);
  const isDigit = (c) => c >= "0" && c <= "9";
  const isLetter = (c) => (c >= "a" && c <= "z") || (c >= "A" && c <= "Z") || c === "_";
  return () => {
    const tokens = [];
    let position = 0;
    const readWhile = (test) => {
      const start = position;
      while (position < source.length && test(source[position])) position++;
      return source.slice(start, position);
    };
    while (position < source.length) {
      const c = source[position];
      if (" \n\t".includes(c)) position++;
      else if (isDigit(c)) tokens.push({ type: "number", value: Number(readWhile(isDigit)) });
      else if (isLetter(c)) {
        const value = readWhile((next) => isLetter(next) || isDigit(next));
        tokens.push({ type: KEYWORDS.has(value) ? "keyword" : "name", value });
      } else if (c === '"') {
        const end = source.indexOf('"', position + 1);
        tokens.push({ type: "string", value: source.substring(position + 1, end) });
        position = end + 1;
      } else tokens.push({ type: "punctuation", value: source[position++] });
    }
    return tokens.filter(({ type }) => type === "name").length;
  };
});

bench("templates", () => {
  const ENTITIES = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };
  const escape = (text) => {
    let escaped = "";
    for (const c of text) escaped += ENTITIES[c] ?? c;
    return escaped;
  };
  const rows = records(1000).map((record) => ({ ...record, name: record.id % 9 ? record.name : `<b>${record.name}</b>` }));
  const render = ({ id, name, tags, active }) =>
    `<tr id="row-${id}" class="${active ? "on" : "off"}"><td>${escape(name)}</td>${tags.map((tag) => `<td>${tag}</td>`).join("")}</tr>`;
  return () => `<table>${rows.map(render).join("\n")}</table>`.lastIndexOf("&lt;");
});

bench("edit-distance", () => {
  const distance = (first, second) => {
    let previous = Array.from({ length: second.length + 1 }, (_, index) => index);
    for (let i = 1; i <= first.length; i++) {
      const row = [i];
      for (let j = 1; j <= second.length; j++) {
        row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (first[i - 1] === second[j - 1] ? 0 : 1));
      }
      previous = row;
    }
    return previous.at(-1);
  };
  const names = range(30, (n) => words(n + 3).slice(n).join(" "));
  return () => names.flatMap((name) => names.slice(0, 10).map((other) => distance(name, other))).reduce((a, b) => a + b);
});

bench("identifiers", () => {
  const phrases = range(1500, (n) => ` ${words(n % 20 + 3).slice(-3).join("-")} `);
  const capitalize = (word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
  return () => {
    let hash = 0;
    for (const phrase of phrases) {
      const [first, ...rest] = phrase.trim().split("-");
      const name = (first.toLowerCase() + rest.map(capitalize).join("")).padEnd(24, "_");
      if (name.startsWith("alpha") || name.endsWith("0_")) continue;
      for (let index = 0; index < name.length; index++) hash = (Math.imul(hash, 33) + name.codePointAt(index)) | 0;
    }
    return hash;
  };
});
