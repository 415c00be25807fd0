// https://webidl.spec.whatwg.org/#idl-DOMException
"use strict";
(host, load) => {
  const { defineConstants, defineHidden, defineInterface, isObject, toDictionary, toFinite } = load("web/webidl");
  // In the order of their codes, from 1. A constant with no error's name after it is no longer used.
  const LEGACY_CODES = `INDEX_SIZE:IndexSize DOMSTRING_SIZE HIERARCHY_REQUEST:HierarchyRequest
    WRONG_DOCUMENT:WrongDocument INVALID_CHARACTER:InvalidCharacter NO_DATA_ALLOWED
    NO_MODIFICATION_ALLOWED:NoModificationAllowed NOT_FOUND:NotFound NOT_SUPPORTED:NotSupported
    INUSE_ATTRIBUTE:InUseAttribute INVALID_STATE:InvalidState SYNTAX:Syntax INVALID_MODIFICATION:InvalidModification
    NAMESPACE:Namespace INVALID_ACCESS:InvalidAccess VALIDATION TYPE_MISMATCH:TypeMismatch SECURITY:Security
    NETWORK:Network ABORT:Abort URL_MISMATCH:URLMismatch QUOTA_EXCEEDED:QuotaExceeded TIMEOUT:Timeout
    INVALID_NODE_TYPE:InvalidNodeType DATA_CLONE:DataClone`.split(/\s+/).map((pair) => pair.split(":"));
  const codeOfName = new Map(LEGACY_CODES.flatMap(([, name], index) => (name ? [[`${name}Error`, index + 1]] : [])));

  class DOMException extends Error {
    #name;
    #message;

    constructor(message = "", options = "Error") {
      super();
      this.#message = `${message}`;
      this.#name = `${isObject(options) ? (options.name ?? "Error") : options}`;
      if (isObject(options) && "cause" in options) defineHidden(this, "cause", options.cause);
      Error.captureStackTrace(this, new.target);
    }

    // The stack's first line is made before the fields exist.
    get name() { return #name in this || !Error.isError(this) ? this.#name : "Error"; }
    get message() { return #message in this || !Error.isError(this) ? this.#message : ""; }
    get code() { return codeOfName.get(this.#name) ?? 0; }
  }

  function toAmount(value, what) {
    const amount = value === undefined ? null : toFinite(value, what);
    if (amount < 0) throw new RangeError(`${what} must not be negative`);
    return amount;
  }

  class QuotaExceededError extends DOMException {
    #quota;
    #requested;

    constructor(message = "", options = undefined) {
      super(message, "QuotaExceededError");
      options = toDictionary(options, "The options");
      this.#quota = toAmount(options.quota, "quota");
      this.#requested = toAmount(options.requested, "requested");
      if (this.#requested !== null && this.#requested < this.#quota) throw new RangeError("requested is below quota");
    }

    get quota() { return this.#quota; }
    get requested() { return this.#requested; }
  }

  defineInterface(DOMException, undefined, { copy: ({ message, name }) => new DOMException(message, name) });
  defineConstants(DOMException, Object.fromEntries(LEGACY_CODES.map(([name], index) => [`${name}_ERR`, index + 1])));
  defineInterface(QuotaExceededError, undefined, {
    copy: ({ message, quota, requested }) =>
      new QuotaExceededError(message, { quota: quota ?? undefined, requested: requested ?? undefined }),
  });

  return { DOMException, QuotaExceededError, defineInterface };
};
