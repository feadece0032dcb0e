// The worker: Pyodide, with NumPy, the checker and the stand-in for PyTorch.
import { libraries } from "./built.js";
import { downloadAll, keep, kept } from "./downloads.js";

const MOST_MEMORY = 2 ** 30; // bytes. A phone would close the tab before Pyodide's own limit of 4 GB.
const PAGE_OF_MEMORY = 2 ** 16;
const BYTECODE = ["standard_library", "packages"]; // the functions of worker/bytecode.py
const report = (words, share) => postMessage({ loading: { words, share } });
let wantedTooMuch = false;

/** Python sees a refusal as a MemoryError. */
function limitMemory() {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    const size = this.buffer.byteLength + pages * PAGE_OF_MEMORY;
    wantedTooMuch ||= size > MOST_MEMORY / 2; // memory never shrinks, so only a new worker frees it
    if (size > MOST_MEMORY) throw new RangeError("Out of memory");
    return grow.call(this, pages);
  };
}

async function load() {
  const folder = new URL(`${libraries}python/`, import.meta.url).href;
  const [files, { loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    downloadAll((share) => report("Downloading Python…", 0.6 * share)),
    import(`${folder}pyodide.mjs`),
    import(`${folder}pyodide.asm.mjs`),
  ]);
  const [library, packages] = await Promise.all(BYTECODE.map((name) => kept(`./${name}.zip`)));
  const isCompiled = library && packages;
  if (isCompiled) files["python_stdlib.zip"] = library;

  // Pyodide asks for its files by address. From here on, fetch gives those and reaches no network.
  self.fetch = async (address) => {
    const bytes = files[String(address).split("/").at(-1)];
    return new Response(bytes, { status: bytes ? 200 : 404, headers: { "Content-Type": "application/wasm" } });
  };
  report("Starting Python…", 0.65);
  limitMemory();
  const ignore = () => {};
  const pyodide = await loadPyodide({
    indexURL: folder,
    createPyodideModule,
    lockFileContents: new TextDecoder().decode(files["pyodide-lock.json"]),
    jsglobals: {},
    stdout: ignore,
    stderr: ignore,
  });
  report("Starting the checker…", 0.85);
  const extractDir = pyodide.runPython("import site, sys; sys.dont_write_bytecode = False; site.getsitepackages()[0]");
  for (const archive of [files["numpy.zip"], files["course.zip"], isCompiled && packages]) {
    if (archive) pyodide.unpackArchive(archive, "zip", { extractDir });
  }
  const { answer } = pyodide.pyimport("worker.jobs");
  if (!isCompiled && self.caches) {
    const bytecode = pyodide.pyimport("worker.bytecode");
    for (const name of BYTECODE) await keep(`./${name}.zip`, bytecode[name]().toJs());
  }
  return answer;
}

function serve(answer) {
  onmessage = ({ data }) => {
    try {
      postMessage({ ...JSON.parse(answer(JSON.stringify(data))), isSpoiled: wantedTooMuch });
    } catch {
      postMessage({ failure: wantedTooMuch ? "memory" : "crash", isSpoiled: true });
    }
  };
  postMessage({ isReady: true });
}

load().then(serve, (error) => postMessage({ failure: "loading", detail: String(error.message).slice(-300) }));
