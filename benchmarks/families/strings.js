benchWhole("append", words, (list) => {
  let text = "";
  for (let index = 0; index < list.length; index++) text += list[index] + " ";
  return text.charCodeAt(text.length >> 1);
});
benchWhole("charCodeAt", prose, (text) => {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.charCodeAt(index)) | 0;
  return hash;
});
benchWhole("iterate", prose, (text) => {
  let count = 0;
  for (const character of text) if (character === "a") count++;
  return count;
});
benchEach("template", words, (word, index) => `<${word} id="${index}">`.length);
benchEach("slice", words, (word) => word.slice(1).length + word.substring(0, 2).length + word.at(-1).length);
benchEach("search short", words, (word) => word.indexOf("ta") + word.startsWith("al") + word.endsWith("7") + word.includes("mm"));
benchWhole("search long", prose, (text) => text.indexOf("alpha omega") + text.lastIndexOf("omega"));
benchWhole("split", prose, (text) => text.split(" ").length);
benchWhole("split characters", prose, (text) => text.split("").length);
benchWhole("replaceAll", prose, (text) => text.replaceAll("ta", "--$&").length);
benchEach("replace", words, (word) => word.replace("a", "AA").length);
benchWhole("case long", prose, (text) => text.toUpperCase().toLowerCase().length);
benchEach("case short", words, (word) => word.toUpperCase().length + word.toLowerCase().length);
benchEach("pad and trim", words, (word) => word.padStart(12).padEnd(16).trim().repeat(3).length);
benchEach("compare", words, (word) => (word < "kappa") + (word === "mu3") + Math.sign(word.localeCompare("5")));
benchEach("fromCharCode", range, (n) => String.fromCharCode(65 + (n % 26), 97).length + String.fromCodePoint(0x1f600 + (n % 9)).length);
benchWhole("normalize", (size) => "Crème brûlée ".repeat(size), (text) => text.normalize("NFD").normalize("NFC").length);
benchWhole("URI", (size) => "é/a b?".repeat(size), (text) => decodeURIComponent(encodeURIComponent(text)).length);
