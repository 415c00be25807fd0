benchEach("test", words, (word) => /^[a-z]+\d{2}$/.test(word));
benchEach("exec", words, (word) => /([a-z]+)(\d+)/.exec(word)[2].length);
benchEach("named groups", words, (word) => /(?<name>[a-z]+)(?<number>\d+)/i.exec(word).groups.name.length);
benchEach("construct", words, (word, index) => new RegExp(`${WORDS[index % WORDS.length]}\\d`).test(word));
benchWhole("literal search", prose, (text) => text.search(/omega\d/));
benchWhole("alternatives", prose, (text) => text.match(/\b(?:gamma|kappa|theta|omicron)\d+/gi).length);
benchWhole("replace", prose, (text) => text.replace(/([a-z]+)(\d+)/g, "$2:$1").length);
benchWhole("replace by function", prose, (text) => text.replace(/\d+/g, (digits) => digits * 2).length);
benchWhole("split", prose, (text) => text.split(/\d+\s*/).length);
benchWhole("matchAll", prose, (text) => [...text.matchAll(/(\w)\w*/g)].length);
benchWhole("lookaround", prose, (text) => text.match(/(?<=a)\d+(?! z)/g).length);
benchWhole("unicode", (size) => "naïve Ωμέγα 😀 ".repeat(size), (text) => text.match(/\p{L}+/gu).length);
benchWhole("sticky scanner", prose, (text) => {
  const token = /\s+|[A-Za-z]+|\d+/y;
  let count = 0;
  while (token.test(text)) count++;
  return count;
});
