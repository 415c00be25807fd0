// Regular expressions of the kinds that libraries use. Each case runs on Latin-1 text, and again on wider text.
const pickFor = (index, items) => items[scrambled(index) % items.length];
const twoDigits = (index, count) => String(1 + (scrambled(index) % count)).padStart(2, "0");
const COMMON = "the of and a to in is that it was for on are with as they at be this from have error value which";
const VOCABULARY = {
  "": "would there their Python London request between important café government different Warning following system number",
  ", wide": "— “quoted” Python Москва запрос между important 東京 государство different Warning following 😀 number",
};

for (const [width, rare] of Object.entries(VOCABULARY)) {
  const vocabulary = `${COMMON} ${rare}`.split(" ");
  const word = (index) => pickFor(index, vocabulary);
  const phrase = (index, count) => range(count, (offset) => word(index * 31 + offset * offset)).join(" ");
  const name = (index) => pickFor(index, WORDS).toLowerCase();
  const email = (index) => `${name(index)}.${name(index + 1)}${index % 90}@${name(index + 2)}.example.org`;
  const url = (index) => `https://${name(index)}.example.com:${8000 + (index % 90)}/${word(index)}/${index}?q=${word(index + 1)}#top`;
  const date = (index) => `20${twoDigits(index, 30)}-${twoDigits(index + 1, 12)}-${twoDigits(index + 2, 28)}`;
  const time = (index) => range(3, (part) => twoDigits(index + part, 23)).join(":");
  const address = (index) => range(4, (part) => scrambled(index + part) % 256).join(".");
  const sentence = (index) =>
    `${phrase(index, 7)} ${pickFor(index, [email, url, date, address, word, word, word, word])(index)}, ${phrase(index + 1, 4)}.`;
  const logLine = (index) =>
    `${address(index)} - ${name(index)} [${date(index)}:${time(index)} +0000] "GET /${word(index)}/${index}.html HTTP/1.1" ` +
    `${pickFor(index, [200, 200, 304, 404])} ${scrambled(index)} "${url(index)}" "Mozilla/5.0 (X11; Linux x86_64) ${phrase(index, 3)}"`;
  const statement = (index) =>
    pickFor(index, [
      `const ${name(index)} = ${name(index + 1)}.${name(index + 2)}(${index}, "${phrase(index, 3)}\\n");`,
      `if (${name(index)} >= ${index / 8} && !${name(index + 3)}) { return ${name(index + 1)}[0x1f]; } // ${phrase(index, 5)}`,
      `/* ${phrase(index, 9)} */ function ${name(index)}(a, b) { while (a !== b) a += 1e3; }`,
    ]);
  const markdownLine = (index) =>
    pickFor(index, [
      `## ${phrase(index, 4)}`,
      `- ${phrase(index, 3)} **${phrase(index + 1, 2)}** and \`${name(index)}()\``,
      `${phrase(index, 8)} [${word(index)}](${url(index)}) _${word(index + 1)}_ ${phrase(index + 2, 6)}`,
      sentence(index),
    ]);
  const element = (index) => `<p class="${name(index)}" id='n${index}'>${phrase(index, 9)} <b>${word(index)}</b> & more</p>`;
  const row = (index) => `${index},${word(index)},"${phrase(index, 4)}, ""${word(index + 1)}""",${date(index)},${index / 4}`;

  const whole = (title, line, operate) => benchWhole(title + width, (size) => range(size / 4, line).join("\n"), operate);
  const each = (title, item, step) => benchEach(title + width, (size) => range(size / 4, item), step);
  const count = (title, line, pattern) => whole(title, line, (text) => text.match(pattern)?.length);

  whole("one tokenizer", statement, (text) => {
    const token =
      /(\s+)|(\/\/.*|\/\*[^]*?\*\/)|("(?:[^"\\]|\\.)*")|(0x[\da-f]+|\d+(?:\.\d+)?(?:e\d+)?)|([a-z_$][\w$]*)|([!=<>+-]=*|&&|[^])/iy;
    let names = 0;
    for (let match; (match = token.exec(text)); ) names += match[5] !== undefined;
    return names;
  });
  const RULES = [
    /\s+/y,
    /\/\/.*|\/\*[^]*?\*\//y,
    /(?:break|case|catch|class|const|continue|else|for|function|if|let|new|return|this|var|while)\b/y,
    /[A-Za-z_$][\w$]*/y,
    /0x[\da-f]+|\d+(?:\.\d+)?(?:e\d+)?/y,
    /"(?:[^"\\\n]|\\.)*"/y,
    /[^]/y,
  ];
  whole("sticky rules", statement, (text) => {
    let sum = 0;
    for (let position = 0, rule = 0; position < text.length; rule++) {
      RULES[rule].lastIndex = position;
      if (!RULES[rule].test(text)) continue;
      position = RULES[rule].lastIndex;
      sum += rule;
      rule = -1;
    }
    return sum;
  });
  count("find emails", sentence, /[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g);
  count("find URLs", sentence, /\b(?:https?|ftp):\/\/[^\s/?#]+[^\s,]*/g);
  count("find addresses", sentence, /\b(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)\b/g);
  count("any case", sentence, /\b(?:error|warning|fatal|exception|timeout|москва)\b/gi);
  count("absent word", sentence, /Sherlock\s+Holmes/g);
  count("word endings", sentence, /[a-z]+(?:ing|ment)\b/g);
  count("doubled words", sentence, /\b(\w+) \1\b/g);
  count("lookarounds", sentence, /(?<![\d.])\d+(?!\.\d|\d)|(?<=the )\w+(?= )/g);
  count("Unicode classes", sentence, /\p{Lu}\p{Ll}+|\p{Extended_Pictographic}/gu);
  count("whole lines", logLine, /^.*" 404 .*$/gm);
  count("CSV", row, /"(?:[^"]|"")*"|[^,\n]+/g);
  each("check emails", (index) => pickFor(index, [email, email, word])(index), (text) =>
    /^[a-z\d!#$%&'*+/=?^_`{|}~-]+(?:\.[a-z\d!#$%&'*+/=?^_`{|}~-]+)*@(?:[a-z\d](?:[a-z\d-]*[a-z\d])?\.)+[a-z]{2,}$/i.test(text),
  );
  each("check passwords", (index) => phrase(index, 2) + (index % 3 || ""), (text) => /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z]).{8,}$/.test(text));
  each("parse URLs", url, (text) => /^(?:([^:/?#]+):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?/.exec(text)[3].length);
  each("parse dates", (index) => `${word(index)} ${date(index)}T${time(index)}Z`, (text) => {
    return +/(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)(?:T(?<time>\d\d:\d\d:\d\d))?/.exec(text).groups.day;
  });
  each("parse logs", logLine, (text) => {
    return text.match(/^(\S+) \S+ (\S+) \[([^\]]+)\] "(\w+) (.*?) HTTP\/[\d.]+" (\d{3}) (\d+|-) "(.*?)" "(.*)"$/)[5].length;
  });
  each("trim", (index) => `  ${phrase(index, 4)} `, (text) => text.replace(/^\s+|\s+$/g, "").length);
  each("camel case", (index) => `${name(index)}-${word(index)}_${name(index + 1)}`, (text) => {
    return text.replace(/[-_](\w)/g, (_, letter) => letter.toUpperCase()).length;
  });
  each("split fields", row, (text) => text.split(/\s*,\s*/).length);
  whole("markdown", markdownLine, (text) => {
    return text
      .replace(/^(#{1,6})\s+(.+)$/gm, "<h>$2</h>")
      .replace(/(\*\*|_)(?=\S)(.+?)\1/g, "<em>$2</em>")
      .replace(/`([^`]+)`/g, "<code>$1</code>")
      .replace(/\[([^\]]*)\]\(([^)\s]+)\)/g, '<a href="$2">$1</a>').length;
  });
  const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };
  whole("escape HTML", element, (text) => text.replace(/[&<>"']/g, (character) => ENTITIES[character]).length);
  whole("strip tags", element, (text) => text.replace(/<\/?[a-z][^>]*>/gi, "").length);
  whole("attributes", element, (text) => {
    let sum = 0;
    for (const match of text.matchAll(/([\w-]+)=(?:"([^"]*)"|'([^']*)')/g)) sum += (match[2] ?? match[3]).length;
    return sum;
  });
  whole("split words", sentence, (text) => text.split(/[\s,.]+/).length);
  whole("split lines", sentence, (text) => text.split(/\r?\n/).length);
}
