// A browser's first WebGL context can take a second, for which it holds up the thread
// that asks. So a worker asks first, while the page downloads the game and joins its room.
globalThis.OffscreenCanvas && new OffscreenCanvas(1, 1).getContext("webgl2");
postMessage(null);
close();
