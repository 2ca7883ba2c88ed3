// Replays and backups on their way between the game's disk and the world.

// A match is some tens of kilobytes. This is far past the longest that the game records.
const maxBytes = 64 << 20;
const maxBackupBytes = 512 << 20;
const tooLarge = "that file is larger than any replay or backup";

// lend returns a bare name, since the game's messages show it. It has a dot, as no top folder has.
function lend(disk, name, buffer) {
  name = name.replace(/[^\p{L}\p{M}\p{N}\p{Extended_Pictographic}_.-]/gu, "_");
  if (!/[^.]\./.test(name)) name += ".bsr";
  disk.add(`/${name}`, new Uint8Array(buffer));
  return name;
}

// fetchReplay returns the path at which the game finds a server's replay.
export async function fetchReplay(address, disk) {
  const response = await fetch(address);
  if (!response.ok) {
    console.log(`${address} answered ${response.status}`);
    const text = "The server does not have that replay. It may have made room for newer ones; ask whoever sent the link for the file.";
    throw Object.assign(new Error(text), { title: "That replay has gone" });
  }
  if (response.headers.get("Content-Length") > maxBytes) throw new Error(tooLarge);
  return lend(disk, address.pathname.split("/").pop(), await response.arrayBuffer());
}

export function saveFile(name, bytes) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([bytes])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const pickFile = () => document.getElementById("picker").click();

// offerFiles has the Open and Save buttons, their keys and dropped files tell the game.
export function offerFiles(page, disk) {
  const [picker, open, save] = ["picker", "open", "save"].map((id) => document.getElementById(id));
  const take = async (file) => {
    if (!file) return;
    try {
      if (file.size > (/\.zip$/i.test(file.name) ? maxBackupBytes : maxBytes)) throw new Error(tooLarge);
      page.events.push({ kind: "opened", text: lend(disk, file.name, await file.arrayBuffer()) });
    } catch (error) {
      page.events.push({ kind: "warning", text: error.message });
    }
  };
  open.onclick = pickFile;
  save.onclick = () => page.events.push({ kind: "save" });
  picker.onchange = () => take(picker.files[0]).then(() => (picker.value = ""));
  addEventListener("drop", (event) => {
    event.preventDefault();
    event.stopPropagation();
    take(event.dataTransfer.files[0]);
  }, true);
  addEventListener("keydown", (event) => {
    const button = { o: open, s: save }[event.key?.toLowerCase()];
    if (button?.offsetParent && (event.ctrlKey || event.metaKey)) {
      Event.prototype.preventDefault.call(event);
      event.stopPropagation();
      button.click();
    }
  }, true);
}
