import xml2js from "xml2js";

export default async () => new xml2js.Builder().buildObject(await xml2js.parseStringPromise('<pot size="2"><tea>th&#233;</tea><tea/></pot>'));
