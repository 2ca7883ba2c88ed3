// Copying, pasting and typing. A plain HTTP page has no navigator.clipboard, so
// each has a way that ends in a text box which the player can use by hand.
const dialog = document.getElementById("ask");
const answer = document.getElementById("answer");

// ask resolves to the text, or to null if the player cancels. Unlike prompt, it
// does not stop the game.
export function ask(question, text = "") {
  if (dialog.open) return Promise.resolve(null);
  dialog.querySelector("label").textContent = question;
  dialog.returnValue = "";
  answer.value = text;
  dialog.showModal();
  answer.select();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      document.querySelector("canvas").focus();
      resolve(dialog.returnValue === "ok" ? answer.value : null);
    };
  });
}

export async function copy(text) {
  let copied = false;
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    copied = true;
  };
  // This works on plain HTTP, for a few seconds after a key or a tap.
  document.addEventListener("copy", fill);
  document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (copied) return "";
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    await ask("Copy this:", text);
  }
  return "";
}

// The browser hands over the clipboard as Ctrl+V goes down, and the game asks a frame later.
let pasted = null;
document.addEventListener("paste", (event) => {
  if (!dialog.open) pasted = event.clipboardData.getData("text/plain");
});
addEventListener("pointerdown", () => (pasted = null), true);

export async function paste() {
  const text = pasted;
  pasted = null;
  try {
    return text ?? (await navigator.clipboard.readText());
  } catch {
    return ask("Paste it here:");
  }
}
