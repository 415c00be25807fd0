// The text of console.table.
"use strict";
(host, load) => {
  const { inspect } = load("web/inspect");
  const show = (value) => inspect(value, { depth: 0, maxArrayLength: 3, breakLength: Infinity });

  function draw(rows) {
    const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
    const rule = (left, middle, right) => left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
    const [head, ...body] = rows.map((row) => `│ ${row.map((cell, i) => cell.padEnd(widths[i])).join(" │ ")} │`);
    return [rule("┌", "┬", "┐"), head, rule("├", "┼", "┤"), ...body, rule("└", "┴", "┘")].join("\n");
  }

  function table(data, wanted) {
    const isCollection = data instanceof Map || data instanceof Set;
    const entries = Object.entries(
      data instanceof Map ? Array.from(data, ([Key, Values]) => ({ Key, Values })) : isCollection ? [...data] : data,
    );
    const isRecord = (value) => Object(value) === value;
    const columns = wanted ?? [...new Set(entries.flatMap(([, row]) => (isRecord(row) ? Object.keys(row) : [])))];
    const hasValues = entries.some(([, row]) => !isRecord(row));
    const head = [isCollection ? "(iteration index)" : "(index)", ...columns.map(String)];
    const rows = entries.map(([index, row]) => [
      index,
      ...columns.map((column) => (isRecord(row) && Object.hasOwn(row, column) ? show(row[column]) : "")),
      ...(hasValues ? [isRecord(row) ? "" : show(row)] : []),
    ]);
    return draw([hasValues ? [...head, "Values"] : head, ...rows]);
  }

  return { table };
};
