import { buildSchema, graphql } from "graphql";

export default async () => {
  const schema = buildSchema("type Tea { name: String! } type Query { teas(first: Int!): [Tea] }");
  const rootValue = { teas: async ({ first }) => [{ name: "green" }, {}, { name: "black" }].slice(0, first) };
  return JSON.stringify(await graphql({ schema, rootValue, source: "{ teas(first: 2) { name } }" }));
};
