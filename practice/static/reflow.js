// Browsers break neither a table nor a formula, so what is too wide for the screen is broken here.
// HTML sheets carry a copy of this script, so it imports nothing and needs no style sheet.

const BREAKS = [/^[=≈<>≤≥⇒→;]$/, /^[+−,]$/, /^[⋅×/]$/]; // The best places first.
const SPARE_PIXELS = 10; // For a full stop, and the space after a sign.
const originals = new WeakMap();

const widthOf = (element) => element.getBoundingClientRect().width;
const spanOf = (row) => row.at(-1).getBoundingClientRect().right - row[0].getBoundingClientRect().left;
const copy = (node) => node.cloneNode(true);

function made(name, children, like = document.body) {
  const element = document.createElementNS(like.namespaceURI, name);
  element.append(...children);
  return element;
}

function replace(original, replacement) {
  replacement.dataset.reflowed = "";
  originals.set(replacement, original);
  original.replaceWith(replacement);
}

// The least width inside any box round it, since a box may have grown to hold it.
function roomFor(element) {
  let [room, insets] = [Infinity, 0];
  for (let box = element.parentElement; box; box = box.parentElement) {
    const { paddingLeft, paddingRight } = getComputedStyle(box);
    insets += parseFloat(paddingLeft) + parseFloat(paddingRight);
    if (box.clientWidth) room = Math.min(room, box.clientWidth - insets);
  }
  return room;
}

const excessOf = (table) => spanOf([...table.rows[0].cells]) - roomFor(table);

// As few tables as fit, of one size if they can be, and each with the first column again.
function splitTable(table) {
  const [room, [first, ...widths]] = [roomFor(table), [...table.rows[0].cells].map(widthOf)];
  const columns = [...widths.keys()];
  const groupsOf = (size) => columns.filter((at) => at % size === 0).map((at) => columns.slice(at, at + size));
  const fits = (group) => group.reduce((total, at) => total + widths[at], first) <= room;
  const filled = [];
  for (const at of columns) {
    if (filled.length && fits([...filled.at(-1), at])) filled.at(-1).push(at);
    else filled.push([at]);
  }
  const even = groupsOf(Math.ceil(columns.length / filled.length));
  const tables = (even.every(fits) ? even : filled).map((group) => {
    const piece = copy(table);
    for (const { cells } of piece.rows) [...cells].slice(1).forEach((cell, at) => group.includes(at) || cell.remove());
    return piece;
  });
  if (tables.length > 1) replace(table, made("div", tables));
}

const signOf = (symbol) => (symbol?.localName === "mo" ? symbol.textContent : "");

// A row of symbols as runs that fit, cut after the signs that are least deep in brackets.
function runsOf(symbols, room) {
  if (spanOf(symbols) <= room) return [symbols];
  let depth = 0;
  const ranks = symbols.slice(0, -1).map((symbol, at) => {
    const sign = signOf(symbol.localName === "msup" ? symbol.firstChild : symbol);
    depth += Number(/[([{]/.test(sign)) - Number(/[)\]}]/.test(sign));
    const isPrefix = !at || (/[+−]/.test(sign) && /[^)\]}]/.test(signOf(symbols[at - 1])));
    if (symbol.localName === "mspace" && widthOf(symbol) > SPARE_PIXELS) return -1; // Between two formulas.
    const kind = BREAKS.findIndex((signs) => signs.test(sign));
    return kind < 0 || isPrefix ? Infinity : depth * BREAKS.length + kind;
  });
  const best = Math.min(...ranks);
  if (best === Infinity) {
    const opened = symbols.flatMap((symbol) => (symbol.localName === "mrow" ? [...symbol.children] : symbol));
    return opened.some((symbol, at) => symbol !== symbols[at]) ? runsOf(opened, room) : [symbols];
  }
  const runs = [[]];
  for (const [at, symbol] of symbols.entries()) {
    runs.at(-1).push(symbol);
    if (ranks[at] === best) runs.push([]);
  }
  return runs.flatMap((run) => runsOf(run, room));
}

// A copy in which a long sum inside a fraction or a root has become several lines.
function stacked(symbol, room) {
  const [name, inner] = [symbol.localName, [...symbol.children]];
  if (widthOf(symbol) <= room || !inner.length || !["mfrac", "msqrt", "mrow"].includes(name)) return copy(symbol);
  if (name === "mfrac") return made(name, inner.map((half) => stacked(half, room)), symbol);
  const lines = [];
  for (const run of runsOf(inner, room)) {
    if (lines.length && spanOf([...lines.at(-1), ...run]) <= room) lines.at(-1).push(...run);
    else lines.push(run);
  }
  const cells = lines.map((line) => made("mtd", line.map(copy), symbol));
  for (const cell of cells) cell.style.padding = "0.1em 0";
  return made(name, [made("mtable", cells.map((cell) => made("mtr", [cell], symbol)), symbol)], symbol);
}

function formulaOf(run, room, like) {
  const copies = run.map((symbol) => stacked(symbol, room - spanOf(run) + widthOf(symbol)));
  // A sign at the end of a formula would lose the space round it.
  if (BREAKS.some((signs) => signs.test(signOf(run.at(-1))))) copies.at(-1).setAttribute("form", "infix");
  const piece = made("math", copies, like);
  piece.setAttribute("displaystyle", like.getAttribute("display") === "block");
  piece.style.cssText = "padding-block: 0.2em; white-space: nowrap";
  return piece;
}

// Many small formulas, between which the browser can start a new line.
function splitFormula(math, room) {
  const symbols = [...math.children];
  if (!symbols.length || spanOf(symbols) <= room + 1) return;
  const isAligned = symbols.length === 1 && symbols[0].localName === "mtable";
  const rows = isAligned ? [...symbols[0].children].map((row) => [...row.querySelectorAll(":scope > * > *")]) : [symbols];
  const lines = made("span", []);
  for (const row of rows.filter((row) => row.length)) {
    if (lines.firstChild) lines.append(made("br", []));
    for (const [at, run] of runsOf(row, room - SPARE_PIXELS).entries()) {
      lines.append(at ? made("wbr", []) : "", formulaOf(run, room - SPARE_PIXELS, math));
    }
  }
  lines.style.whiteSpace = "normal";
  if (math.getAttribute("display") === "block") lines.style.cssText += "display: block; margin: 0.5em 0; text-align: center";
  if (math.ariaLabel) Object.assign(lines, { role: "math", ariaLabel: math.ariaLabel });
  replace(math, lines);
  // What has no place to break, such as a matrix, is set smaller.
  for (const piece of lines.querySelectorAll("math")) {
    for (let tries = 3; tries && widthOf(piece) > room; tries -= 1) {
      piece.style.fontSize = `${(parseFloat(getComputedStyle(piece).fontSize) * (room - 2)) / widthOf(piece)}px`;
    }
  }
}

function restore(root) {
  for (let broken; (broken = root.querySelector("[data-reflowed]")); ) broken.replaceWith(originals.get(broken));
}

export function reflow(root = document.body) {
  restore(root);
  // Firefox breaks some formulas by itself, which would upset the measuring.
  for (const math of root.querySelectorAll("math")) math.style.whiteSpace = "nowrap";
  const shown = (selector, within = root) => [...within.querySelectorAll(selector)].filter(widthOf);
  for (const table of shown("table")) if (excessOf(table) > 1) splitTable(table);
  for (const table of shown("table")) {
    for (const math of shown("math", table).sort((a, b) => widthOf(b) - widthOf(a))) {
      if (excessOf(table) > 1) splitFormula(math, Math.max(widthOf(math) - excessOf(table), roomFor(table) / 3));
    }
  }
  for (const math of shown("math:not(table *)")) splitFormula(math, roomFor(math));
}

let lastWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== lastWidth) reflow(); // A phone's keyboard changes only the height.
  lastWidth = innerWidth;
});
addEventListener("toggle", ({ target }) => reflow(target), true);
addEventListener("beforeprint", () => restore(document));
addEventListener("afterprint", () => reflow());
document.fonts.addEventListener("loadingdone", () => reflow());
