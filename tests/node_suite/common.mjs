// `common` for the tests that are ES modules.
import common from "../common";

export const { hasCrypto, isWindows, mustCall, mustCallAtLeast, mustNotCall, mustSucceed, skip } = common;
export const { spawnPromisified } = common;
