// The text of console.table.
"use strict";
(host, load) => {
  const { kindOf, internalSlots } = load("natives");
  const { inspect, widthOf } = load("web/inspect");
  const MOST_KEYS_IN_A_CELL = 2;
  const isRecord = (value) => Object(value) === value;

  function draw(rows) {
    const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, widthOf(row[column])), 0));
    const rule = (left, middle, right) => left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
    const pad = (cell, column) => cell + " ".repeat(widths[column] - widthOf(cell));
    const [head, ...body] = rows.map((row) => `│ ${row.map(pad).join(" │ ")} │`);
    return [rule("┌", "┬", "┐"), head, rule("├", "┼", "┤"), ...body, rule("└", "┴", "┘")].join("\n");
  }

  function collectionRows(data, kind, show) {
    const [items, givesPairs] = kind.endsWith("Iterator") ? internalSlots(data) : [data, true];
    const hasKeys = givesPairs && kind.startsWith("Map");
    const rows = Array.from(items, (item, index) => [index, ...(hasKeys ? item : [item])].map(show));
    return [["(iteration index)", ...(hasKeys ? ["Key"] : []), "Values"], ...rows];
  }

  function recordRows(data, wanted, show) {
    const entries = Object.entries(data);
    // An object, so that numbered columns come first and in order.
    const names = { __proto__: null };
    for (const [, row] of entries) for (const name of wanted ?? (isRecord(row) ? Object.keys(row) : [])) names[name] = true;
    const columns = Object.keys(names);
    const hasValues = !wanted && entries.some(([, row]) => !isRecord(row));
    const rows = entries.map(([index, row]) => [
      index,
      ...columns.map((column) => (isRecord(row) && Object.hasOwn(row, column) ? show(row[column]) : "")),
      ...(hasValues ? [isRecord(row) ? "" : show(row)] : []),
    ]);
    return [["(index)", ...columns, ...(hasValues ? ["Values"] : [])], ...rows];
  }

  function table(data, wanted, options) {
    function show(value) {
      const isList = Array.isArray(value) || ArrayBuffer.isView(value);
      const isCrowded = isRecord(value) && !isList && Object.keys(value).length > MOST_KEYS_IN_A_CELL;
      return inspect(value, { depth: isCrowded ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...options });
    }
    const kind = kindOf(data);
    return draw(/^(Map|Set)/.test(kind) ? collectionRows(data, kind, show) : recordRows(data, wanted, show));
  }

  return { table };
};
