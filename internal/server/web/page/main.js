// Loads the game and starts it. window.backstep is all that the game sees of the
// page; its other side is internal/app/page_js.go.
import { readAddress } from "./address.js";
import { ask, copy, paste } from "./clipboard.js";
import { Disk } from "./disk.js";
import { narrate } from "./narrate.js";
import { fetchReplay, offerFiles, pickFile, saveFile } from "./replays.js";
import { openStores } from "./store.js";
import { listenToFingers, touch } from "./touch.js";

const byId = (id) => document.getElementById(id);
const root = new URL(document.body.dataset.root, location.href);

// Notice is a reason not to play that has been put in a player's words.
class Notice extends Error {
  constructor(title, text) {
    super(text);
    this.title = title;
  }
}

function showNotice(title, text) {
  const notice = byId("notice");
  notice.querySelector("h1").textContent = title;
  notice.querySelector("p").textContent = text;
  notice.querySelector(".main").href = location.pathname + location.search;
  notice.hidden = byId("poster").hidden = false;
  byId("loading").hidden = true;
  delete document.body.dataset.screen;
}

function showProgress(done, status) {
  byId("bar").style.setProperty("--done", done);
  byId("bar").ariaValueNow = Math.round(100 * done);
  byId("status").textContent = status;
}

function checkWebAssembly() {
  if (!window.WebAssembly) {
    throw new Notice("No WebAssembly", "This browser has WebAssembly switched off, as its strictest security modes do. " +
      "Allow it for this site, or try another browser.");
  }
}

// whyStopped asks about WebGL only now, since that would hold up a start that goes well.
function whyStopped(title, problem) {
  if (document.createElement("canvas").getContext("webgl2")) return new Notice(title, problem);
  return new Notice("No WebGL", "The game draws with WebGL 2, which this browser does not offer. " +
    "Turn on hardware acceleration in its settings, or try another browser.");
}

async function download() {
  const size = Number(document.body.dataset.size);
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, out) {
      loaded += chunk.length;
      showProgress(loaded / size, loaded < size ? `Loading the game: ${Math.floor((100 * loaded) / size)}%` : "Warming up");
      out.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(new URL("game.wasm", import.meta.url));
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // The original response is the one compiled, so that the browser may cache its machine code.
    const counted = response.clone().body.pipeThrough(counter).pipeTo(new WritableStream());
    return (await Promise.all([WebAssembly.compileStreaming(response), counted]))[0];
  } catch (error) {
    throw new Notice("The game did not load", `The connection may have dropped, or the host closed their game (${error.message}).`);
  }
}

// Ebitengine takes every key for the game. These stay the browser's as well:
// reloading, its tools, zooming, and pasting, which a plain HTTP page can get no other way.
function shareKeys() {
  addEventListener("keydown", (event) => {
    if (event.key === "F12" || (event.key === "F5" && document.body.dataset.screen !== "fight") || event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Insert")) {
      event.preventDefault = () => {};
    }
  }, true);
}

// A hidden tab draws no frames and its timers run once a second at best, but a
// worker's keep time. The game goes on by those.
function beatWhileHidden(beat) {
  const worker = new Worker(new URL("beat.js", import.meta.url));
  const tell = () => worker.postMessage(document.hidden);
  worker.onmessage = () => {
    if (document.hidden) beat();
    tell();
  };
  document.addEventListener("visibilitychange", tell);
  tell();
}

// Once the player is back at the title screen, a reload should come back there,
// and not to the room or the replay that the address first asked for.
function forgetErrand() {
  for (const link of document.querySelectorAll("a, [rel=icon]")) link.setAttribute("href", link.href);
  const address = new URL(location.search, root);
  for (const name of ["host", "replay", "spectate"]) address.searchParams.delete(name);
  if (address.href !== location.href) history.replaceState(null, "", address);
}

// The phone's own Back is the game's during a match, and the screen stays lit.
let guarding = false, wakeLock = null;
function guardMatch(screen) {
  if (screen === "fight" && touch.inUse && !guarding) history.pushState(null, "");
  guarding ||= screen === "fight" && touch.inUse;
  wakeLock?.then((lock) => lock?.release());
  wakeLock = ["fight", "watch"].includes(screen) ? navigator.wakeLock?.request("screen").catch(() => null) : null;
}
addEventListener("popstate", () => {
  if (!guarding) return;
  if (document.body.dataset.screen === "title") return history.back();
  history.pushState(null, "");
  page.events.push({ kind: "back" });
});

const page = {
  touch, copy, paste, pickFile, saveFile,
  // The game takes these, one a frame.
  events: [],
  // Whether the game can ask for WebGL without a wait.
  warm: false,

  started(beat) {
    const canvas = document.querySelector("canvas");
    // A screen reader then passes the arrows on to the game.
    Object.assign(canvas, { role: "application", ariaLabel: "Backstep. Arrows move, Enter chooses, and Escape goes back." });
    // The whole page, or the touch controls would be left behind.
    canvas.requestFullscreen = () => document.documentElement.requestFullscreen?.().catch(() => {});
    // A click on one of the page's buttons must not take the keys from the game.
    addEventListener("click", (event) => byId("ask").open || event.target.closest("#menu") || canvas.focus());
    listenToFingers(canvas);
    beatWhileHidden(beat);
  },

  narrate: (json) => narrate(json, (index) => page.events.push({ kind: "used", text: String(index) })),

  show(screen) {
    guardMatch(screen);
    document.body.dataset.screen = screen;
    byId("poster").hidden = true;
    if (screen !== "title") return;
    forgetErrand();
    // Only a server is there to come back to. Browsers allow this over HTTPS alone, and may refuse even then.
    if (page.request.hosts) navigator.serviceWorker?.register(new URL("sw.js", root)).catch(() => {});
  },

  // placeField lays a button over the game's text field. A phone opens its
  // keyboard only for a real input, and only from within a tap.
  placeField(left, top, width, height, question, text, limit) {
    Object.assign(byId("field").style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    byId("field").onclick = async () => {
      const typed = await ask(limit < 100 ? `${question} (${limit} letters at most)` : question, text);
      if (typed !== null) page.events.push({ kind: "typed", text: typed });
    };
  },

  // drawLetter returns a character's ImageData, from the system's fonts.
  drawLetter(letter) {
    const height = 64, font = "bold 50px system-ui, sans-serif";
    const pen = document.createElement("canvas").getContext("2d");
    pen.font = font;
    Object.assign(pen.canvas, { width: Math.ceil(pen.measureText(letter).width) + 2, height });
    Object.assign(pen, { font, fillStyle: "white", textBaseline: "middle" });
    pen.fillText(letter, 1, height / 2 + 2);
    return pen.getImageData(0, 0, pen.canvas.width, height);
  },
  ended(problem) {
    const { title, message } = problem ? whyStopped("The game stopped", problem) : new Notice("Thanks for playing", "You can close this tab.");
    showNotice(title, message);
    byId("notice").querySelector(".main").hidden = !problem;
  },
};

function wireButtons() {
  // There is no click while another finger is down, as one is on the stick.
  for (const id of ["back", "pause"]) byId(id).onpointerdown = () => page.events.push({ kind: "back" });
  byId("full").hidden = !document.fullscreenEnabled;
  byId("full").onclick = () => document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  // Only a server with a referee has this page.
  const matches = new URL("matches", root);
  byId("matches").onclick = () => location.assign(matches);
  fetch(matches, { method: "HEAD" }).then((answer) => (byId("matches").hidden = answer.status !== 200), () => {});
}

// The game's sound library asks to resume at each key until one succeeds, and has let go of
// its callback when the second answer comes. So only the first of those asks is answered.
function answerOneResume() {
  const resume = AudioContext.prototype.resume;
  let asking = false;
  AudioContext.prototype.resume = function () {
    const resumed = resume.call(this);
    if (asking) return new Promise(() => {});
    asking = true;
    return resumed.finally(() => (asking = false));
  };
}

async function start() {
  const request = readAddress(new URL(location.href), root);
  request.hosts = "hosts" in document.body.dataset;
  request.reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  checkWebAssembly();
  if (window.AudioContext) answerOneResume();
  const warming = new Worker(new URL("warm.js", import.meta.url));
  warming.onmessage = warming.onerror = () => (page.warm = true);
  const warn = (text) => {
    console.warn(text);
    page.events.push({ kind: "warning", text });
  };
  const module = await download();
  // Not sooner: a page that is left while it makes the database can be frozen holding it.
  const disk = new Disk(await openStores(warn));
  request.file = request.replay ? await fetchReplay(request.replay, disk) : "";
  globalThis.fs = disk.forGo();
  await import("./wasm_exec.js");

  window.backstep = Object.assign(page, { request });
  shareKeys();
  offerFiles(page, disk);
  wireButtons();

  const go = new Go();
  go.env = { HOME: "/kept", XDG_CONFIG_HOME: "/kept/config", XDG_DATA_HOME: "/kept/data", XDG_STATE_HOME: "/tab" };
  await go.run(await WebAssembly.instantiate(module, go.importObject));
  throw whyStopped("The game crashed", "The browser’s console says where.");
}

start().catch((error) => showNotice(error.title ?? "The game cannot start", error.message));
