// Runs practice/service.py under Pyodide. Start it with {type: "module"}, and post {id, request}:
// it answers {id, reply}, or {id, error} if a file would not load, after which it may be asked again.
// Hosts give .mjs and .wasm files wrong types, so each file is fetched as bytes and typed here.

const FOLDER = new URL("../python/", import.meta.url);
const WASM = "pyodide.asm.wasm";
const fetchFromHost = self.fetch.bind(self);

async function fetched(address) {
  const response = await fetchFromHost(address);
  if (!response.ok) throw new Error(`${address}: status ${response.status}`);
  return response;
}

async function unpacked(name) {
  const { body } = await fetched(new URL(`${name}.bin`, FOLDER));
  return new Response(body.pipeThrough(new DecompressionStream("gzip")));
}

const addressOf = async (response, type) => URL.createObjectURL(new Blob([await response.arrayBuffer()], { type }));
const imported = async (response) => import(await addressOf(response, "text/javascript"));

async function start() {
  const { address, numpy } = await (await fetched(new URL("runtime.json", FOLDER))).json();
  const runtime = (name) => (address ? fetched(new URL(address + name, new URL("..", FOLDER))) : unpacked(name));
  const downloads = [
    runtime("pyodide.mjs").then(imported),
    runtime("pyodide.asm.mjs").then(imported),
    runtime(WASM).then(async (response) => WebAssembly.compile(await response.arrayBuffer())),
    runtime("pyodide-lock.json").then((response) => response.json()),
    runtime("python_stdlib.zip").then((response) => addressOf(response, "application/zip")),
    unpacked("boostdrill").then((response) => response.json()),
  ];
  await Promise.allSettled(downloads); // Or the next try could join a request that is about to fail.
  const [{ loadPyodide }, emscripten, module, lock, stdLibURL, files] = await Promise.all(downloads);
  // Pyodide has an option for each of its files but this one, and would wait for ever if it failed.
  self.fetch = async (url, options) => (`${url}`.endsWith(WASM) ? new Response() : fetchFromHost(url, options));
  WebAssembly.instantiateStreaming = async (_, imports) => ({
    module,
    instance: await WebAssembly.instantiate(module, imports),
  });
  const pyodide = await loadPyodide({
    indexURL: FOLDER.href,
    createPyodideModule: emscripten.default,
    lockFileContents: lock,
    stdLibURL,
    fsInit(FS, { sitePackages }) {
      for (const [name, text] of Object.entries(files)) {
        FS.mkdirTree(`${sitePackages}/${name}`.replace(/[^/]*$/, ""));
        FS.writeFile(`${sitePackages}/${name}`, text);
      }
      FS.chdir(sitePackages);
    },
  });
  pyodide.pyimport("gc").set_threshold(100_000); // Fewer pauses, above all while modules load.
  const { answer, warm_up: warmUp } = pyodide.pyimport("boostdrill.practice.browser.session");
  let wheel = address ? lock.packages.numpy.file_name : numpy && "numpy";
  let loading, warming;

  async function loadNumPy() {
    pyodide.unpackArchive(await (await runtime(wheel)).arrayBuffer(), "wheel");
    wheel = null;
  }

  // Between its steps, a request that has come in is answered.
  async function warm(code) {
    warming = code;
    for (const _ of warmUp(code)) {
      await new Promise((resolve) => setTimeout(resolve));
      if (warming !== code) return;
    }
  }

  return async function respond(request) {
    const text = answer(JSON.stringify(request), Boolean(wheel));
    if (!text) {
      await (loading ??= loadNumPy().finally(() => (loading = null)));
      return respond(request);
    }
    const reply = JSON.parse(text);
    const code = reply.code ?? request.code;
    if (reply.status === 200 && code && code !== warming) warm(code);
    return reply;
  };
}

let started = start();
started.catch(() => (started = null));

self.onmessage = async ({ data: { id, request } }) => {
  try {
    const respond = await (started ??= start()).catch((error) => {
      started = null;
      throw error;
    });
    postMessage({ id, reply: await respond(request) });
  } catch (error) {
    postMessage({ id, error: `${error}` });
  }
};
