// https://nodejs.org/api/v8.html: serialization, and the size of the heap.
"use strict";
(host, load) => {
  const UNCOUNTED = "total_heap_size_executable malloced_memory peak_malloced_memory does_zap_garbage external_memory " +
    "number_of_detached_contexts total_global_handles_size used_global_handles_size";
  const serialization = () => load("node/v8_serialization");

  function serialize(value) {
    const serializer = new v8.DefaultSerializer();
    serializer.writeHeader();
    serializer.writeValue(value);
    return serializer.releaseBuffer();
  }

  function deserialize(bytes) {
    const deserializer = new v8.DefaultDeserializer(bytes);
    deserializer.readHeader();
    return deserializer.readValue();
  }

  function getHeapStatistics() {
    const [used, limit] = load("node/process")._engine.host.memoryUsage();
    const totals = { total_heap_size: used, total_physical_size: used, total_available_size: limit - used };
    const uncounted = Object.fromEntries(UNCOUNTED.split(" ").map((name) => [name, 0]));
    return { ...totals, used_heap_size: used, heap_size_limit: limit, number_of_native_contexts: 1, ...uncounted };
  }

  const v8 = load("node/lazy").defineLazily({
    ...load("node/denied").refusals("v8", "getHeapSnapshot writeHeapSnapshot queryObjects GCProfiler takeCoverage"),
    serialize,
    deserialize,
    getHeapStatistics,
    getHeapSpaceStatistics: () => [],
    // This engine has none of V8's flags or caches.
    setFlagsFromString() {},
    cachedDataVersionTag: () => 0,
    startupSnapshot: { isBuildingSnapshot: () => false },
  }, {
    Serializer: () => serialization().Serializer,
    Deserializer: () => serialization().Deserializer,
    DefaultSerializer: () => serialization().DefaultSerializer,
    DefaultDeserializer: () => serialization().DefaultDeserializer,
  });
  return v8;
};
