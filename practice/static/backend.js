// The one way to Python: the server's /ask or, on a static site, a worker and a stock of problems.
// Requests and replies are those of practice/service.py, and `new`, which gives a `problem` reply.

const PATIENCE_MS = 15000;
const LOST = { status: 0 };

/** Null on the server. Else {conventions, scorm, stock: [{code, family, level, traps}]}. */
export const site = "site" in document.body.dataset ? await (await fetch("site.json")).json() : null;

/** Never fails: a reply that did not come has the status 0. */
export const ask = (request) => (site ? askSite(request) : askServer(request)).catch(() => LOST);

/** Whether a site's Python has yet to give its first reply. */
export const isLoading = () => Boolean(site) && !hasReplied;

async function askServer(request) {
  const body = JSON.stringify(request);
  return (await fetch("ask", { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) })).json();
}

async function askSite(request) {
  if (request.name === "new") return takeFromStock(request);
  if (request.name === "titles") return madeInAdvance("titles");
  const one = request.name === "problem" && site.stock.find(({ code }) => code === request.code);
  return one ? stocked(one) : askWorker(request);
}

// These files are compressed already, since many hosts do not compress.
async function madeInAdvance(name) {
  const { body } = await fetch(`stock/${name}.bin`);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
}

async function stocked({ code, family, level }) {
  askWorker({ name: "prepare", code }); // So that Python has it ready by the first check.
  // A page that was open when a new build came may ask for a problem that is gone.
  return (await madeInAdvance(`${family}-${level}`))[code] ?? askWorker({ name: "problem", code });
}

// The level matters most, then that the problem is new (or else seen longest ago), then the trap.
async function takeFromStock({ parameters: { family, level, trap }, seen }) {
  const faults = (one) => [one.level !== level, seen.lastIndexOf(one.code), !one.traps.includes(trap), Math.random()];
  const [{ one }] = site.stock
    .filter((one) => family.split(",").includes(one.family))
    .map((one) => ({ one, rank: faults(one) }))
    .sort((a, b) => a.rank.map((fault, at) => fault - b.rank[at]).find(Boolean) ?? 0);
  return { ...(await stocked(one)), has_trap: one.traps.includes(trap) };
}

const waiting = new Map();
let [worker, lastId, hasReplied] = [null, 0, false];

function startWorker() {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data: { id, reply, error } }) => {
    if (error) console.error(error);
    hasReplied ||= Boolean(reply);
    waiting.get(id)(reply ?? LOST);
    waiting.delete(id);
  };
  worker.onerror = () => {
    worker.terminate();
    worker = null;
    waiting.forEach((resolve) => resolve(LOST));
    waiting.clear();
  };
}

function askWorker(request) {
  if (!worker) startWorker();
  worker.postMessage({ id: ++lastId, request });
  return new Promise((resolve) => waiting.set(lastId, resolve));
}

if (site) {
  startWorker(); // Python loads while the student reads.
  site.stock = await madeInAdvance("list");
}
