import protobuf from "protobufjs";

export default async () => {
  const Pot = protobuf.parse('syntax = "proto3"; message Pot { string tea = 1; repeated sint64 cups = 2; bytes lid = 3; }').root.lookupType("Pot");
  const bytes = Pot.encode(Pot.fromObject({ tea: "thé", cups: [-1, "9007199254740993"], lid: "AQI=" })).finish();
  return `${bytes.toString("hex")} ${JSON.stringify(Pot.decode(bytes))}`;
};
