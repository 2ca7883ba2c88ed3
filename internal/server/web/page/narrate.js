// The game's menus as screen readers need them. Each item and hint is a button, which
// cannot be seen and lies over its picture, so that a finger can find it too.
const byId = (id) => document.getElementById(id);

// A live region is read out again whenever it is written to.
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

// narrate takes a shell.Narration, as JSON. use is given the index of a button that is pressed.
export function narrate(json, use) {
  const { Text, Detail, News, Controls } = JSON.parse(json), controls = Controls ?? [], menu = byId("menu");
  say("told", Text);
  say("focus", controls.find((control) => control.Focused)?.Label ?? "");
  say("detail", Detail);
  say("news", News);
  document.body.classList.toggle("offers-back", controls.some(({ Label }) => Label === "Back" || Label === "Cancel"));
  // Buttons are reused, or a reader would lose its place at every change.
  while (menu.children.length > controls.length) menu.lastChild.remove();
  controls.forEach(({ Label, Value, Box, Focused, Disabled }, index) => {
    const button = menu.children[index] ?? menu.appendChild(document.createElement("button"));
    Object.assign(button, { textContent: Value ? `${Label}: ${Value}` : Label, ariaCurrent: Focused, ariaDisabled: Disabled, onclick: () => use(index) });
    Object.assign(button.style, { left: `${Box.X}px`, top: `${Box.Y}px`, width: `${Box.W || 1}px`, height: `${Box.H || 1}px` });
  });
}
