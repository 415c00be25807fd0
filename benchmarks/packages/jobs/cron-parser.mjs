import { CronExpressionParser } from "cron-parser";

export default async () =>
  CronExpressionParser.parse("30 2 * * 0", { currentDate: "2024-03-20T00:00Z", tz: "Europe/Zurich" }).take(3).map((date) => date.toISOString()).join();
