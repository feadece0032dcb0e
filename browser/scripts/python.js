// The page's side of the worker that runs Python: start it, queue its jobs, and end it if it hangs.

export const MOST_SECONDS = 20; // for one job. The checker itself stops loops that are written in Python.

let running = null; // { worker, ready }
let queue = Promise.resolve();
const listeners = new Set();

/** Null, unless Python is loading. Then it is { words, share }, which say how far that has got. */
export let loading = null;
export const watchLoading = (listener) => listeners.add(listener);

/** Load Python unless that is done or under way. Resolves to null, or to what went wrong. */
export function start() {
  if (running) return running.ready;
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const ready = new Promise((resolve) => {
    worker.onmessage = ({ data }) => (data.loading ? setLoading(data.loading) : resolve(data.failure ? data : null));
    worker.onerror = (event) => {
      event.preventDefault();
      resolve({ failure: "loading", detail: event.message ?? "" });
    };
  }).then((failure) => {
    if (failure) end();
    setLoading(null);
    return failure;
  });
  running = { worker, ready };
  setLoading({ words: "Loading Python…", share: 0 });
  return ready;
}

/** Resolves to { result }, or to { failure, detail }. See worker/jobs.py for the jobs. */
export function run(job, input) {
  queue = queue.then(async () => (await start()) ?? send(job, input));
  return queue;
}

async function send(job, input) {
  const { worker } = running;
  let timer;
  const reply = await new Promise((resolve) => {
    timer = setTimeout(resolve, 1000 * MOST_SECONDS, { failure: "time", isSpoiled: true });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve({ failure: "crash", isSpoiled: true });
    };
    worker.postMessage({ job, input });
  });
  clearTimeout(timer);
  if (reply.isSpoiled) {
    end();
    start();
  }
  return reply;
}

function end() {
  running.worker.terminate();
  running = null;
}

function setLoading(progress) {
  loading = progress;
  listeners.forEach((listener) => listener());
}
