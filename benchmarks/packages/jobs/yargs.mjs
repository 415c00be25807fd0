import yargs from "yargs";

export default async () => {
  const parser = yargs([]).scriptName("brew").locale("de").wrap(60).option("cups", { type: "number", demandOption: true });
  return JSON.stringify([await parser.parse("green --cups 3 --no-milk"), await parser.getHelp()]);
};
