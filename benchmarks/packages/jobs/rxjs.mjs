import { bufferCount, interval, lastValueFrom, map, take, toArray } from "rxjs";

export default async () => JSON.stringify(await lastValueFrom(interval(1).pipe(take(5), map((n) => n * n), bufferCount(2), toArray())));
