// A job for each package, given its exports. Node runs it on the published build, and the engine on the sources.
export const jobs = {
  "@lumino/widgets"({ BoxEngine, BoxSizer }) {
    const sizers = [1, 2, 3].map((stretch) => Object.assign(new BoxSizer(), { stretch, sizeHint: 10 }));
    return [BoxEngine.calc(sizers, 600), sizers.map((sizer) => sizer.size)];
  },
  "@noble/curves"({ secp256k1 }) {
    const key = new Uint8Array(32).fill(7), signature = secp256k1.sign(key, key);
    return [[...signature], secp256k1.verify(signature, key, secp256k1.getPublicKey(key))];
  },
  async "@tanstack/query-core"({ QueryClient }) {
    const client = new QueryClient({ defaultOptions: { queries: { gcTime: Infinity } } });
    await client.fetchQuery({ queryKey: ["user", { id: 1 }], queryFn: async ({ queryKey }) => queryKey[1].id + 41 });
    return client.getQueriesData({ queryKey: ["user"] });
  },
  bson({ serialize, deserialize, Long, Decimal128, EJSON }) {
    const bytes = serialize({ long: Long.fromString("12345678901234567"), money: Decimal128.fromString("1.10") });
    return [[...bytes], EJSON.stringify(deserialize(bytes), { relaxed: false })];
  },
  chevrotain({ createToken, Lexer }) {
    const tokens = [{ name: "Number", pattern: /\d+/ }, { name: "Space", pattern: /\s+/, group: Lexer.SKIPPED }];
    const { tokens: found, errors } = new Lexer(tokens.map(createToken)).tokenize("12 345\n6 ?");
    return [found.map((token) => [token.image, token.startLine, token.startColumn]), errors];
  },
  effect({ Effect, Schema, pipe }) {
    const User = Schema.Struct({ id: Schema.NumberFromString });
    const decode = (id) => Effect.either(Schema.decodeUnknown(User)({ id }));
    return pipe(Effect.forEach(["1", "x"], decode, { concurrency: 2 }), Effect.runPromise);
  },
  immer({ enablePatches, produceWithPatches }) {
    enablePatches();
    return produceWithPatches({ list: [1, 2], keep: {} }, (draft) => void draft.list.splice(1, 1, 5, 6));
  },
  mobx({ observable, autorun, runInAction }) {
    const seen = [], cart = observable({ items: [1], get total() { return this.items.reduce((a, b) => a + b); } });
    autorun(() => seen.push(cart.total));
    runInAction(() => cart.items.push(2, 3));
    return seen;
  },
  async openai({ OpenAI }) {
    const fetch = async (url, { body }) => Response.json({ url: `${url}`, body });
    const client = new OpenAI({ apiKey: "none", baseURL: "https://example.invalid", fetch });
    return client.chat.completions.create({ model: "m", messages: [{ role: "user", content: "hello" }] });
  },
  "prosemirror-model"({ Schema }) {
    const schema = new Schema({ nodes: { doc: { content: "line+" }, line: { content: "text*" }, text: {} } });
    const doc = schema.node("doc", null, ["one", "two"].map((text) => schema.node("line", null, schema.text(text))));
    return [doc.cut(2, 8), doc.resolve(7).toString()];
  },
  rxjs({ range, mergeMap, of, scan, toArray, lastValueFrom, ReplaySubject }) {
    const subject = new ReplaySubject(3);
    range(1, 5).pipe(mergeMap((n) => of(n, -n * 2)), scan((a, b) => a + b)).subscribe(subject);
    return lastValueFrom(subject.pipe(toArray()));
  },
  zod({ z }) {
    const User = z.object({ email: z.email(), age: z.coerce.number().int().min(18), role: z.enum(["a"]).default("a") });
    return [User.parse({ email: "a@b.co", age: "20" }), User.safeParse({ email: "x", age: 1.5 }).error.issues];
  },
};

export const runJob = async (name, exports) => JSON.stringify(await jobs[name](exports));

// What a module's exports look like: enums, namespaces and classes to some depth.
export function shapeOf(value, depth = 4) {
  if (Object(value) !== value) return String(value);
  if (depth === 0) return typeof value;
  // What `tsc` writes loses the names of the arrow functions in a namespace.
  const isArrow = typeof value === "function" && !value.prototype;
  const members = Object.getOwnPropertyNames(value).filter((name) => !isArrow || name !== "name").map((name) => {
    const descriptor = Object.getOwnPropertyDescriptor(value, name);
    return `${name}: ${"value" in descriptor ? shapeOf(descriptor.value, depth - 1) : "accessor"}`;
  });
  return `${typeof value} {${members.join(", ")}}`;
}
