"use strict";
const holder = {
  method() {
    return new Error().stack;
  },
};

Error.prepareStackTrace = (error, sites) => sites;
const [site] = holder.method();
Error.prepareStackTrace = () => `nested ${new Error("inside").stack.split("\n")[0]}`;
const nested = new Error().stack;
Error.prepareStackTrace = undefined;

assertEqual([site.getFunctionName(), site.getTypeName(), site.getLineNumber()], ["method", "Object", 4]);
assertEqual([site.getThis(), site.getFunction(), site.isNative(), site.isToplevel()], [undefined, undefined, false, false]);
assert(String(site).startsWith("Object.method ("));
assertEqual(nested, "nested Error: inside");
