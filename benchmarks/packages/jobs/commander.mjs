import { Command } from "commander";

export default async () => {
  const program = new Command("brew").exitOverride().argument("<kind>").option("-c, --cups <n>", "how many", Number, 1);
  program.parse(["node", "brew", "green", "--cups", "3"]);
  return JSON.stringify([program.args, program.opts(), program.helpInformation()]);
};
