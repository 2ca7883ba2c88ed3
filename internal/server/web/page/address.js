// Reads what the page's address asks for. docs/browser.md lists the forms.
export function readAddress(address, root) {
  const query = address.searchParams;
  const server = root.href.replace(/\/$/, "");
  // Chat programs take the end of a sentence into a link.
  const code = address.pathname.slice(root.pathname.length).match(/^r\/([^/]+?)[.,;:!)]*\/?$/)?.[1];

  const count = (name, most) => {
    const n = Number(query.get(name));
    if (query.has(name) && !(Number.isInteger(n) && n >= 1 && n <= most)) {
      throw new Error(`In this address, ${name} must be a number from 1 to ${most}.`);
    }
    return n;
  };
  const replay = query.has("replay") ? new URL(query.get("replay"), root) : null;
  if (replay && !replay.href.startsWith(root.href)) {
    throw new Error("This page plays only the replays that its own server holds. Save the file, and open it from Replays.");
  }
  return {
    server, replay,
    frames: count("frames", 1_000_000),
    timeout: count("timeout", 3600),
    invite: code ? `${server}/r/${code}` : "",
    // An invite may end in "#" and a local address, and people add to its end.
    spectate: Boolean(code) && (query.has("spectate") || address.hash.endsWith("?spectate")),
    host: query.has("host"),
    room: query.get("host") ?? "",
  };
}
