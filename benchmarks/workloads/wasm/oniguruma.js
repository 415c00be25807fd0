// load: vscode-oniguruma/release/main.js vscode-oniguruma/release/onig.wasm
var scanner;
async function start(bytes) {
  await onig.loadWASM(bytes.buffer);
  scanner = onig.createOnigScanner(["\\b(?<stem>\\w+)(?:ing|ed|ly)\\b", "\\p{Han}+", "(?<=the )\\w+", "(\\w)\\1", "[&<%']"]);
  return JSON.stringify(scanner.findNextMatchSync("it ran quickly", 0));
}
function run(seed) {
  const text = onig.createOnigString(inputs(seed).text(3000));
  const found = [];
  for (let match, end = 0; (match = scanner.findNextMatchSync(text, end)); ) {
    end = match.captureIndices[0].end;
    found.push(`${match.index}:${end}`);
  }
  text.dispose();
  return found.join(" ");
}
