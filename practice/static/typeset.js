// Fit the server's HTML and MathML to the screen.

const BREAKS = new Set(["=", "≈", "+", "−", "<", ">", "≤", "≥", ","]);
const LONG_FORMULA = 8;
// Names of controls and columns, and announcements, are spoken as text and would lose their MathML.
const SPOKEN_AS_TEXT = "th, label, .prompt, .reading, .result";

// A line may break after any formula, which would strand the full stop that follows it.
function keepPunctuation(math) {
  const after = math.nextSibling;
  const [marks] = (after?.nodeType === Node.TEXT_NODE && after.data.match(/^[.,;:?)]+/)) || [];
  if (!marks) return;
  after.data = after.data.slice(marks.length);
  const text = document.createElementNS(math.namespaceURI, "mtext");
  text.classList.add("punctuation");
  text.textContent = marks;
  math.append(text);
}

// Browsers never break a formula, so a long one is cut into pieces that can wrap.
function allowBreaks(math) {
  if (math.children.length < LONG_FORMULA) return;
  const pieces = [[]];
  let depth = 0;
  for (const child of math.children) {
    const sign = child.localName === "mo" ? child.textContent : "";
    depth += Number(/[([{]/.test(sign)) - Number(/[)\]}]/.test(sign));
    pieces.at(-1).push(child);
    const isPrefix = child.getAttribute("rspace") === "0";
    if (BREAKS.has(sign) && !depth && !isPrefix) {
      child.setAttribute("form", "infix");
      pieces.push([]);
    }
  }
  if (pieces.length === 1) return;
  for (const piece of pieces) {
    const row = document.createElementNS(math.namespaceURI, "mrow");
    row.append(...piece);
    math.append(row);
  }
  math.classList.add("wraps");
}

// What is still too wide scrolls, and then the keyboard must be able to reach it.
function fit(block) {
  block.classList.remove("scrolls");
  const isTooWide = block.scrollWidth > block.clientWidth + 2;
  block.classList.toggle("scrolls", isTooWide);
  if (isTooWide) block.tabIndex = 0;
  else block.removeAttribute("tabindex");
}

const fitAll = (root) => root.querySelectorAll(".prose > :is(p, ul, ol, li, div)").forEach(fit);

export function typeset(root) {
  for (const element of root.querySelectorAll("[data-style]")) {
    element.style.cssText = element.dataset.style;
  }
  for (const table of root.querySelectorAll("table")) {
    const frame = document.createElement("div");
    table.replaceWith(frame);
    frame.append(table);
  }
  for (const math of root.querySelectorAll("math")) {
    const spelling = math.getAttribute("alttext");
    if (spelling && math.closest(SPOKEN_AS_TEXT)) math.setAttribute("aria-label", spelling);
    keepPunctuation(math);
    allowBreaks(math);
  }
  fitAll(root);
}

document.fonts.addEventListener("loadingdone", () => fitAll(document));
addEventListener("resize", () => fitAll(document));
