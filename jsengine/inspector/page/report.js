// Draws the report from the data that inspector/report.py gathers. Nothing in that data is ever parsed as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { title, isTruncated, sources, functions, nodes, findings, shapes, timeline } = data;

const ACTIVITIES = {
  optimized: "Optimized", interpreted: "Interpreted", collector: "Garbage collector", python: "Python",
  engine: "Parsing and other engine work",
};
const LEAST_SHARE_NAMED = 0.001;
const MOST_FINDINGS = 40;
const MOST_FUNCTIONS = 100;
const FLAME_ROW_PIXELS = 18;
const NARROWEST_BAR = 0.002;
// Longer sources are shown this far around the place that was asked for.
const MOST_CHARACTERS = 24000;
const LONGEST_LINE = 400;
const OPEN_SHAPE_ROWS = 60;

// Building blocks

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null));
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("timeline").namespaceURI, tag), attributes, children);

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const largest = (numbers) => numbers.reduce((most, number) => Math.max(most, number), 0);
const count = (number) => number.toLocaleString("en");
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${(share * 100).toFixed(share < 0.1 ? 1 : 0)}%`;
const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(bytes < 2 ** 20 * 100 ? 1 : 0)} MiB`;
const duration = (seconds) =>
  seconds >= 1 ? `${seconds.toFixed(2)} s` : `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
const placeName = (place) => `${sources[place.source].name}:${place.line}`;
const prose = (text) => text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));
const nothing = (tag, text) => html(tag, { class: "empty" }, text);

function stack(seconds, whole) {
  const part = (activity) => html("span", { class: activity, style: `width:${(seconds[activity] / whole) * 100}%` });
  return html("div", { class: "stack" }, Object.keys(ACTIVITIES).filter((activity) => seconds[activity]).map(part));
}

function link(place) {
  const follow = (event) => {
    event.preventDefault();
    event.stopPropagation();
    showPlace(place);
  };
  return html("button", { class: "link", click: follow }, placeName(place));
}

// Times

const activitySeconds = {};

function addSeconds(totals, more) {
  for (const [activity, seconds] of Object.entries(more)) totals[activity] = (totals[activity] ?? 0) + seconds;
}

function addUpTimes() {
  for (const each of functions) Object.assign(each, { byActivity: {}, own: 0, total: 0 });
  for (const node of nodes) {
    delete node.own.idle;
    addSeconds(activitySeconds, node.own);
    Object.assign(node, { children: [], total: sum(Object.values(node.own)), optimized: node.own.optimized ?? 0 });
    node.inScripts = node.optimized + (node.own.interpreted ?? 0);
  }
  for (const node of nodes.slice(1).reverse()) {
    const parent = nodes[node.parent];
    for (const key of ["total", "optimized", "inScripts"]) parent[key] += node[key];
    if (node.total > 0) parent.children.push(node);
  }
  // A recursive function's total counts only its outermost calls.
  const running = new Set();
  (function visit(node) {
    const owner = functions[node.function];
    const isOutermost = owner !== undefined && !running.has(owner);
    if (owner) {
      addSeconds(owner.byActivity, node.own);
      owner.own += sum(Object.values(node.own));
    }
    if (isOutermost) {
      owner.total += node.total;
      running.add(owner);
    }
    node.children.sort((a, b) => b.total - a.total).forEach(visit);
    if (isOutermost) running.delete(owner);
  })(nodes[0]);
}

function drawHeader() {
  const busy = nodes[0].total;
  document.title = `${title} · jsengine report`;
  byId("title").textContent = title + (isTruncated ? " (cut short: the recording outgrew its storage)" : "");
  const figures = {
    "Running time": duration(busy),
    "Compilations": count(timeline.tierUps.length),
    "Deoptimizations": count(sum(functions.map((each) => each.exits))),
    "Megamorphic sites": count(findings.filter((each) => each.kind === "megamorphic").length),
    "Peak heap": megabytes(largest(timeline.heap.map(([, bytes]) => bytes))),
  };
  for (const [name, value] of Object.entries(figures)) {
    byId("figures").append(html("div", {}, html("dt", {}, name), html("dd", {}, value)));
  }
  const legend = Object.entries(ACTIVITIES)
    .filter(([activity]) => activitySeconds[activity] / busy >= LEAST_SHARE_NAMED)
    .map(([activity, name]) => html("span", { class: activity }, name, " ", percent(activitySeconds[activity] / busy)));
  byId("activities").append(stack(activitySeconds, busy), html("p", { class: "legend" }, legend));
}

// The flame graph

let chosenFunction = null;
let zoomed = nodes[0];

function flameBar(node, left, width, depth, isAbove) {
  const owner = functions[node.function];
  const name = node === nodes[0] ? "all" : node.name;
  const facts = [`${duration(node.total)}, ${percent(node.total / nodes[0].total)} of the run`];
  if (owner) facts.push(`${percent(node.optimized / (node.inScripts || 1))} optimized`, placeName(owner.at));
  const activity = owner ? "interpreted" : (Object.keys(node.own)[0] ?? "engine");
  const share = owner ? (node.optimized / (node.inScripts || 1)) * 100 : 0;
  const zoom = () => {
    zoomed = node;
    if (owner) showPlace(owner.at, owner);
    else drawFlame();
  };
  return html("button", {
    class: `${activity}${isAbove ? " above" : ""}${owner && owner === chosenFunction ? " chosen" : ""}`,
    style: `left:${left * 100}%;width:calc(${width * 100}% - 1px);top:${depth * FLAME_ROW_PIXELS}px;--share:${share}%`,
    title: [name, ...facts].join("\n"),
    click: zoom,
  }, width > NARROWEST_BAR * 10 ? name : "");
}

function drawFlame() {
  if (!functions.length) {
    byId("flame").replaceChildren(nothing("p", "No script ran for long enough to be sampled."));
    return;
  }
  const above = [];
  for (let node = zoomed; node !== nodes[0]; node = nodes[node.parent]) above.unshift(nodes[node.parent]);
  const bars = document.createDocumentFragment();
  above.forEach((node, depth) => bars.append(flameBar(node, 0, 1, depth, true)));
  let rows = 0;
  (function place(node, left, depth) {
    const width = node.total / zoomed.total;
    if (width < NARROWEST_BAR) return;
    bars.append(flameBar(node, left, width, depth, false));
    rows = Math.max(rows, depth + 1);
    for (const child of node.children) {
      place(child, left, depth + 1);
      left += child.total / zoomed.total;
    }
  })(zoomed, 0, above.length);
  byId("flame").style.height = `${rows * FLAME_ROW_PIXELS}px`;
  byId("flame").replaceChildren(bars);
}

// Findings and functions

function drawFindings() {
  // The sites of one function mostly have one cause, which is worth reading once.
  const causeOf = (each) => `${each.function} ${each.kind} ${each.text.slice(each.text.indexOf(": "))}`;
  const distinct = new Map();
  for (const each of findings) if (!distinct.has(causeOf(each))) distinct.set(causeOf(each), each);
  const items = [...distinct.values()].slice(0, MOST_FINDINGS).map((each) => {
    const owner = functions[each.function];
    const badge = html("span", { class: `badge ${each.kind}` }, each.kind);
    return html("li", { click: () => showPlace(each.at, owner) },
      html("p", {}, badge, html("b", { class: "name" }, owner.name), link(each.at)),
      html("p", {}, prose(each.text)),
      html("p", { class: "faint" }, each.advice));
  });
  byId("finding-count").textContent = distinct.size > items.length ? `${items.length} of ${count(distinct.size)}` : "";
  if (!items.length) items.push(nothing("li", "No deoptimizations, and every site saw one shape."));
  byId("findings").append(...items);
}

let functionOrder = "own";

function functionRow(each, longest) {
  const tier = each.optimized || each.byActivity.optimized > each.own / 2 ? "optimized" : "interpreted";
  return html("tr", { class: each === chosenFunction ? "chosen" : "", click: () => showPlace(each.at, each) },
    html("td", {}, html("button", { class: "name" }, each.name), " ", html("small", {}, placeName(each.at))),
    html("td", {}, stack(each.byActivity, longest), html("span", {}, duration(each.own))),
    html("td", {}, duration(each.total)),
    html("td", { title: plural(each.compilations, "compilation") }, html("span", { class: `badge ${tier}` }, tier)),
    html("td", {}, each.exits ? count(each.exits) : ""));
}

function drawFunctions() {
  const wanted = byId("filter").value.toLowerCase();
  const longest = largest(functions.map((each) => each.own));
  const shown = functions
    .filter((each) => (each.total || each.exits) && each.name.toLowerCase().includes(wanted))
    .sort((a, b) => b[functionOrder] - a[functionOrder]);
  byId("functions").replaceChildren(...shown.slice(0, MOST_FUNCTIONS).map((each) => functionRow(each, longest)));
  for (const button of document.querySelectorAll("[data-order]")) {
    button.setAttribute("aria-pressed", button.dataset.order === functionOrder);
  }
}

// Source

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;
// Only for colours and for laying out minified text, so a regular expression literal may fool it.
const TOKEN = new RegExp(
  String.raw`(?<lineBreak>${LINE_BREAK.source})|(?<comment>//.{0,${LONGEST_LINE}}|/\*.*?\*/|(?<=^\s*)/?\*.*)|` +
    String.raw`(?<string>"(?:\\.|[^"\\\n\r]){0,${LONGEST_LINE}}"|'(?:\\.|[^'\\\n\r]){0,${LONGEST_LINE}}')|` +
    String.raw`(?<number>\d[\w.]*)|(?<keyword>(?<!\.)(?:async|await|break|case|catch|class|const|continue|default|` +
    "delete|do|else|export|extends|false|finally|for|function|if|import|in|instanceof|let|new|null|of|return|static|" +
    String.raw`super|switch|this|throw|true|try|typeof|var|void|while|yield)(?![\w$]))|[\w$#]+|[ \t]+|[^]`,
  "gmu",
);

function* tokensOf(text, start, end) {
  for (const match of text.slice(start, end).matchAll(TOKEN)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    yield { kind, text: match[0], start: start + match.index, end: start + match.index + match[0].length };
  }
}

// Splits a range into rows of tokens. A minified one is also broken, and indented, at braces and semicolons.
function rowsOf(text, start, end, isMinified) {
  let line = text.slice(0, start).split(LINE_BREAK).length;
  let depth = 0;
  let parentheses = 0;
  const outerParentheses = [];
  const rows = [{ label: line, depth, tokens: [] }];
  const breakRow = () => {
    if (rows.at(-1).tokens.length) rows.push({ label: "", depth, tokens: [] });
    rows.at(-1).depth = depth;
  };
  for (const token of tokensOf(text, start, end)) {
    if (token.kind === "lineBreak") {
      rows.push({ label: ++line, depth, tokens: [] });
      continue;
    }
    if (isMinified && token.text === "}") {
      depth = Math.max(depth - 1, 0);
      parentheses = outerParentheses.pop() ?? 0;
      breakRow();
    } else if (isMinified && token.kind === "keyword" && rows.at(-1).tokens.at(-1)?.text === "}") {
      if (!["else", "catch", "finally"].includes(token.text)) breakRow();
    }
    rows.at(-1).tokens.push(token);
    if (!isMinified) continue;
    parentheses += (token.text === "(") - (token.text === ")");
    if (token.text === "{") {
      depth++;
      outerParentheses.push(parentheses);
      parentheses = 0;
    }
    if (token.text === "{" || (token.text === ";" && parentheses <= 0)) breakRow();
  }
  return rows;
}

function shownRange(place, owner) {
  const { text } = sources[place.source];
  const lineStart = (position) => (position > 0 ? text.lastIndexOf("\n", position - 1) + 1 : 0);
  const lineEnd = text.indexOf("\n", place.position);
  const isMinified = (lineEnd < 0 ? text.length : lineEnd) - lineStart(place.position) > LONGEST_LINE;
  const [low, high] = isMinified && owner ? [owner.at.position, owner.end] : [0, text.length];
  // With no function to start from, minified text is easier to read from the place itself.
  const start = isMinified && !owner ? place.position : Math.max(low, place.position - MOST_CHARACTERS / 2);
  const aligned = isMinified || start - lineStart(start) > LONGEST_LINE ? start : lineStart(start);
  return { text, start: aligned, end: Math.min(high, start + MOST_CHARACTERS), isMinified };
}

function functionAt(place) {
  const around = functions.filter(
    (each) => each.at.source === place.source && each.at.position <= place.position && place.position < each.end,
  );
  return around.sort((a, b) => a.end - a.at.position - (b.end - b.at.position))[0];
}

function drawSource(place, owner) {
  const { text, start, end, isMinified } = shownRange(place, owner);
  const pending = findings
    .filter((each) => each.at.source === place.source && start <= each.at.position && each.at.position < end)
    .sort((a, b) => b.at.position - a.at.position);
  const drawn = document.createDocumentFragment();
  let chosenRow = null;
  for (const row of rowsOf(text, start, end, isMinified)) {
    const notes = new Map();
    const pieces = row.tokens.map((token) => {
      let piece = token.kind ? html("span", { class: token.kind }, token.text) : token.text;
      const here = [];
      while (pending.length && pending.at(-1).at.position < token.end) here.push(pending.pop());
      for (const each of here) notes.set(each.text.slice(each.text.indexOf(": ")), each);
      if (here.length) piece = html("mark", { class: here[0].kind, title: here[0].text }, piece);
      return piece;
    });
    const code = html("span", { style: `padding-left:${row.depth * 2}ch` }, pieces);
    const line = html("div", { class: "row" }, html("span", {}, String(row.label)), code);
    if (!chosenRow && row.tokens.at(-1)?.end > place.position) chosenRow = line;
    drawn.append(line);
    for (const each of notes.values()) {
      drawn.append(html("p", { class: `note ${each.kind}` }, prose(each.text), each.related.map(link)));
    }
  }
  const view = byId("source");
  view.replaceChildren(drawn);
  chosenRow?.classList.add("chosen");
  view.scrollTop = (chosenRow?.offsetTop ?? 0) - view.clientHeight / 3;
  byId("source-name").textContent = `${owner ? `${owner.name} in ` : ""}${placeName(place)}`;
}

function choose(place, owner) {
  chosenFunction = owner;
  drawFlame();
  drawFunctions();
  drawSource(place, owner);
}

function showPlace(place, owner = functionAt(place)) {
  choose(place, owner);
  byId("source-name").scrollIntoView({ block: "nearest" });
}

// The timeline

function drawTimeline() {
  const [left, right] = [58, 594];
  const lanes = { heapTop: 8, heapBottom: 104, pauseTop: 116, pauseBottom: 150, events: 167, axis: 194 };
  const x = (time) => left + Math.min(time / (timeline.duration || 1), 1) * (right - left);
  const peak = largest(timeline.heap.map(([, bytes]) => bytes));
  const longest = largest(timeline.pauses.map(([, pause]) => pause));
  const y = (bytes) => lanes.heapBottom - (bytes / peak) * (lanes.heapBottom - lanes.heapTop);
  const label = (text, x, y, anchor = "end") => svg("text", { x, y, "text-anchor": anchor }, text);
  const rule = (y) => svg("line", { x1: left, x2: right, y1: y, y2: y });
  const outline = [[0, timeline.heap[0]?.[1]], ...timeline.heap]
    .filter(([, bytes]) => bytes)
    .map(([time, bytes]) => `${x(time)},${y(bytes)}`)
    .join(" ");
  const pauseBar = ([time, pause, kind]) => {
    const height = Math.max((pause / longest) * (lanes.pauseBottom - lanes.pauseTop), 1);
    const hint = svg("title", {}, `${kind}: ${duration(pause)} at ${duration(time)}`);
    return svg("rect", { class: "collector", x: x(time), y: lanes.pauseBottom - height, width: 2, height }, hint);
  };
  const dot = (kind, verb, shift) => ([time, number]) => {
    const owner = functions[number];
    const hint = svg("title", {}, `${owner.name} ${verb} at ${duration(time)}`);
    const click = () => showPlace(owner.at, owner);
    return svg("circle", { class: kind, cx: x(time), cy: lanes.events + shift, r: 3, click }, hint);
  };
  const tick = (share) => {
    const anchor = share === 0 ? "start" : share === 1 ? "end" : "middle";
    return label(share ? duration(timeline.duration * share) : "0", x(timeline.duration * share), lanes.axis, anchor);
  };
  fill(byId("timeline"), {}, [
    [lanes.heapTop, lanes.heapBottom, lanes.pauseBottom].map(rule),
    svg("polygon", { class: "heap", points: `${left},${lanes.heapBottom} ${outline} ${right},${lanes.heapBottom}` }),
    svg("polyline", { points: outline }),
    timeline.pauses.map(pauseBar),
    timeline.tierUps.map(dot("optimized", "was compiled", -4)),
    timeline.deoptimizations.map(dot("deoptimization", "left compiled code", 8)),
    [[megabytes(peak), lanes.heapTop], ["heap", lanes.heapBottom - 4], ["pauses", lanes.pauseBottom - 4]]
      .concat([["compiled", lanes.events - 4], ["deopt", lanes.events + 8]])
      .map(([text, y]) => label(text, left - 6, y + 4)),
    [0, 0.25, 0.5, 0.75, 1].map(tick),
  ]);
  byId("pause-summary").textContent =
    plural(timeline.pauseCount, "pause") + (longest ? `, the longest ${duration(longest)}` : "");
}

// The shape tree

function drawShapes() {
  for (const step of shapes) Object.assign(step, { children: [], weight: step.sites });
  const roots = [];
  for (const step of [...shapes].reverse()) {
    (step.parent === null ? roots : shapes[step.parent].children).unshift(step);
    if (step.parent !== null) shapes[step.parent].weight += step.weight;
  }
  const branches = (steps) => steps.sort((a, b) => b.weight - a.weight).map(branch);
  let rows = 0;
  function branch(first) {
    const chain = [first];
    while (first.parent !== null && chain.at(-1).children.length === 1 && !chain.at(-1).sites) {
      chain.push(chain.at(-1).children[0]);
    }
    const { sites, children } = chain.at(-1);
    const origin = chain.find((step) => step.origin)?.origin;
    const names = chain.map((step) => step.name).join(" → ");
    const row = [
      first.parent === null ? html("b", {}, names) : names,
      first.parent === null ? html("small", {}, plural(first.slots, "inline slot")) : null,
      sites ? html("span", { class: "badge polymorphic" }, `at ${plural(sites, "mixed site")}`) : null,
      origin ? link(origin) : null,
    ];
    if (!children.length) return html("li", {}, html("div", {}, row));
    const details = html("details", {}, html("summary", {}, row));
    const open = () => details.children.length > 1 || details.append(html("ul", {}, branches(children)));
    details.addEventListener("toggle", open);
    rows += children.length;
    if (first.weight || shapes.length < OPEN_SHAPE_ROWS) details.open = first.parent === null || rows < OPEN_SHAPE_ROWS;
    if (details.open) open();
    return html("li", {}, details);
  }
  byId("shapes").append(...(roots.length ? branches(roots) : [nothing("li", "The scripts made no shapes.")]));
}

addUpTimes();
drawHeader();
drawFindings();
drawFlame();
drawFunctions();
drawTimeline();
drawShapes();
byId("filter").addEventListener("input", drawFunctions);
for (const button of document.querySelectorAll("[data-order]")) {
  button.addEventListener("click", () => {
    functionOrder = button.dataset.order;
    drawFunctions();
  });
}
const hottest = [...functions].sort((a, b) => b.own - a.own)[0];
if (findings.length) choose(findings[0].at, functions[findings[0].function]);
else if (hottest) choose(hottest.at, hottest);
