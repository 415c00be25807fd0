// https://nodejs.org/api/stream.html#streams-promises-api
"use strict";
(host, load) => {
  const kinds = load("node/stream_finished");

  function pipeline(...stages) {
    return new Promise((resolve, reject) => {
      const last = stages.at(-1);
      const isStage = kinds.isNodeStream(last) || kinds.isIterable(last) || kinds.isWebStream(last);
      const options = typeof last === "object" && last !== null && !isStage ? stages.pop() : {};
      load("node/stream_pipeline").run(stages, (error, result) => (error ? reject(error) : resolve(result)), options);
    });
  }

  function finished(stream, options) {
    const cleansUp = !!options?.cleanup && load("node/errors").check.boolean(options.cleanup, "cleanup");
    return new Promise((resolve, reject) => {
      const cleanUp = kinds.finished(stream, options, (error) => {
        if (cleansUp) cleanUp();
        if (error) reject(error);
        else resolve();
      });
    });
  }

  return { finished, pipeline };
};
