// Drag one or two coefficients and watch the risk, a quadratic that the server describes.

const BOX = { left: 52, right: 410, top: 10, bottom: 256 };
const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

const short = (value) => String(Number(Number(value.toFixed(9)).toPrecision(4))).replace("-", "−");
const samples = (low, high, n = 90) => Array.from({ length: n + 1 }, (_, i) => low + ((high - low) * i) / n);

function add(parent, name, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// An axis with round ticks that covers the values, drawn from pixel `from` to pixel `to`.
function axis(values, margin, from, to) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const room = (most - least || 1) * margin;
  const rough = (most - least + 2 * room || 1) / 7;
  const power = 10 ** Math.floor(Math.log10(rough));
  const tick = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const [low, high] = [Math.floor((least - room) / tick) * tick, Math.ceil((most + room) / tick) * tick];
  const step = tick / 20;
  return {
    low,
    high,
    step,
    ticks: samples(low, high, Math.round((high - low) / tick)),
    pixel: (value) => from + ((to - from) * (value - low)) / (high - low),
    value: (pixel) => low + ((high - low) * (pixel - from)) / (to - from),
    snap: (value) => Math.min(high, Math.max(low, Math.round(value / step) * step)),
  };
}

function drawAxes(svg, x, y) {
  for (const tick of x.ticks) {
    const at = x.pixel(tick);
    add(svg, "path", { class: "grid", d: `M${at} ${BOX.top}V${BOX.bottom}` });
    add(svg, "text", { x: at, y: BOX.bottom + 17 }, short(tick));
  }
  for (const tick of y.ticks) {
    const at = y.pixel(tick);
    add(svg, "path", { class: "grid", d: `M${BOX.left} ${at}H${BOX.right}` });
    add(svg, "text", { class: "end", x: BOX.left - 6, y: at + 4 }, short(tick));
  }
  add(svg, "text", { x: (BOX.left + BOX.right) / 2, y: BOX.bottom + 38 }, svg.dataset.x);
  add(svg, "text", { transform: `translate(12 ${(BOX.top + BOX.bottom) / 2}) rotate(-90)` }, svg.dataset.y);
}

// The points at which the risk exceeds its least value by `excess`.
function contour({ best, curvature: [[a, b], [, d]] }, excess) {
  return samples(0, 2 * Math.PI).map((angle) => {
    const across = Math.sqrt(excess / (d - (b * b) / a)) * Math.sin(angle);
    return [best[0] + Math.sqrt(excess / a) * Math.cos(angle) - (b / a) * across, best[1] + across];
  });
}

export function startPlayground(card) {
  const surface = JSON.parse(card.dataset.surface);
  const { best, least, curvature, stages } = surface;
  const [svg, sliders] = [card.querySelector("svg"), [...card.querySelectorAll("input")]];
  const isPair = best.length === 2;
  const start = best.map(() => 0);
  const excess = (point) => {
    const off = point.map((value, i) => value - best[i]);
    return curvature.flatMap((row, i) => row.map((c, j) => c * off[i] * off[j])).reduce((a, b) => a + b);
  };
  const risk = (point) => least + excess(point);

  const marks = isPair ? [...stages, best] : [start, [2 * best[0]]];
  const x = axis(marks.map(([u]) => u), 0.25, BOX.left, BOX.right);
  const y = isPair
    ? axis(marks.map(([, v]) => v), 0.25, BOX.bottom, BOX.top)
    : axis([0, risk([x.low]), risk([x.high])], 0, BOX.bottom, BOX.top);
  const axes = isPair ? [x, y] : [x];
  const pixels = (point) => [x.pixel(point[0]), y.pixel(isPair ? point[1] : risk(point))];
  const path = (points) => `M${points.map(pixels).join("L")}`;

  drawAxes(svg, x, y);
  const frame = { x: BOX.left, y: BOX.top, width: BOX.right - BOX.left, height: BOX.bottom - BOX.top };
  const clipped = add(svg, "svg", { ...frame, viewBox: Object.values(frame).join(" ") });
  if (isPair) {
    for (const radius of samples(0, 1.5, 9).slice(1)) {
      add(clipped, "path", { class: "ring", d: path(contour(surface, radius ** 2 * excess(start))) });
    }
    add(clipped, "path", { class: "stages", d: path(stages) });
  }
  const curve = add(clipped, "path", { class: "curve" });
  add(svg, "path", { class: "best", d: `M${pixels(best)}m-5 -5l10 10m0 -10l-10 10` });
  const dot = add(svg, "circle", { class: "dot", r: 8 });
  const grip = add(svg, "circle", { class: "grip", r: 28 });
  let point = start;

  function moveTo(target) {
    point = target;
    const [cx, cy] = pixels(point);
    for (const circle of [dot, grip]) circle.setAttribute("transform", `translate(${cx} ${cy})`);
    const line = isPair ? contour(surface, excess(point)) : samples(x.low, x.high).map((u) => [u]);
    curve.setAttribute("d", path(line));
    card.querySelector("[data-risk]").textContent = short(risk(point));
    sliders.forEach((slider, i) => {
      slider.value = point[i];
      slider.nextElementSibling.textContent = short(point[i]);
      const spoken = slider.dataset.spoken.replace("{coefficient}", short(point[i]));
      slider.setAttribute("aria-valuetext", spoken.replace("{risk}", short(risk(point))));
    });
  }

  function drag(event) {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    moveTo(axes.map((along, i) => along.snap(along.value(i ? at.y : at.x))));
  }

  sliders.forEach((slider, i) => {
    const slide = (value) => moveTo(point.with(i, axes[i].snap(value)));
    Object.assign(slider, { min: axes[i].low, max: axes[i].high });
    slider.addEventListener("input", () => slide(slider.valueAsNumber));
    slider.addEventListener("keydown", (event) => {
      if (!(event.key in KEY_STEPS)) return;
      event.preventDefault();
      slide(point[i] + KEY_STEPS[event.key] * axes[i].step);
    });
  });
  // A finger drags only the dot, so that a swipe anywhere else scrolls the page. A tap still moves it.
  grip.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  svg.addEventListener("click", drag);
  svg.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "mouse" && event.target !== grip) return;
    svg.setPointerCapture(event.pointerId);
    drag(event);
  });
  svg.addEventListener("pointermove", (event) => svg.hasPointerCapture(event.pointerId) && drag(event));
  for (const button of card.querySelectorAll("[data-go]")) {
    button.addEventListener("click", () => moveTo({ ...stages, start, best }[button.dataset.go]));
  }
  moveTo(start);
}
