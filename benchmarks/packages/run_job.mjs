// The whole process of one job in Node: `node run_job.mjs FOLDER JOB [ORIGIN]` prints its output.
import { pathToFileURL } from "node:url";

const [, job, ...origins] = process.argv.slice(2);
console.log = console.info = console.error;
const output = await (await import(pathToFileURL(job))).default(...origins);
process.stdout.write(output, () => process.exit());
