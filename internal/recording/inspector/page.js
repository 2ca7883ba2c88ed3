// Everything that comes from a recording goes into the page through textContent or title.

const byId = id => document.getElementById(id);
const packed = Uint8Array.from(atob(byId("data").textContent), c => c.charCodeAt(0));
const data = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();

const columnWidth = 11, labelWidth = 128, maxRows = 2000;
let chosen = data.openAt, windowFirst = -Infinity;

function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function holding(parent, ...children) {
  parent.append(...children);
  return parent;
}

const playerName = slot => `player ${slot + 1}` + (data.players[slot] ? ` (${data.players[slot]})` : "");
// A seat past the second whose input never changes is empty, and only takes up room.
const isIdle = slot => slot > 1 && new Set(data.sides.flatMap(side => side.inputs[slot].filter(input => input >= 0))).size <= 1;
const slots = [...data.players.keys()].filter(slot => !isIdle(slot));
const at = (side, list, frame) => list?.[frame - side.first];
const inputOf = (side, slot, frame) => data.texts[at(side, side.inputs[slot], frame)];
const isRemote = (side, slot) => side.late && !side.slots?.includes(slot);
const disagree = values => new Set(values.filter(value => value !== undefined)).size > 1;

function differsAt(frame) {
  const states = data.sides.map(side => at(side, side.states, frame)).filter(index => index >= 0);
  return disagree(data.sides.map(side => at(side, side.checksums, frame))) ||
    frame === data.frame && data.differs && disagree(states);
}

// fieldsOf returns a map from name to value, or undefined if the side's state cannot be had.
function fieldsOf(side, frame) {
  const state = data.states?.[at(side, side.states, frame)];
  if (!state) return undefined;
  const values = new Map();
  for (let s = state; s; s = data.states[s.base]) {
    for (let i = 0; i < s.set.length; i += 2) {
      if (!values.has(s.set[i])) values.set(s.set[i], s.set[i + 1]);
    }
  }
  return new Map(data.shapes[state.shape].map(name => [data.texts[name], data.texts[values.get(name)]]));
}

function clock(frame) {
  const seconds = frame * data.frameMillis / 1000;
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(2).padStart(5, "0")}`;
}

function describeArrival(late) {
  return late > 0 ? `after ${late} guessed` : late < 0 ? `${-late} early` : "just in time";
}

// The timelines.

function bar(kind, amount, full, title) {
  const cell = element("div", "cell");
  if (amount > 0) {
    const fill = element("i", kind);
    fill.style.height = `${Math.max(12, Math.min(100, 100 * amount / full))}%`;
    cell.append(fill);
    cell.title = title;
  }
  return cell;
}

// inputCell has a colour for each input, and its name where it begins.
function inputCell(side, slot, frame, last) {
  const cell = element("div", "cell"), word = inputOf(side, slot, frame);
  if (word === undefined) return cell;
  cell.title = word;
  cell.style.background = `hsl(${at(side, side.inputs[slot], frame) * 137.5} 35% 30%)`;
  if (disagree(data.sides.map(other => inputOf(other, slot, frame)))) cell.style.background = "var(--differs)";
  if (frame === windowFirst || word !== inputOf(side, slot, frame - 1)) {
    let held = 1;
    while (frame + held <= last && inputOf(side, slot, frame + held) === word) held++;
    const label = element("b", "", word.length > 3 && held < 3 ? "" : word);
    label.style.width = `calc(${held * 100}% - 2px)`;
    cell.append(label);
  }
  return cell;
}

// rowsOf returns each row's label, and what draws its cell of a frame.
function rowsOf(side, last) {
  const rows = [["frame", frame => holding(element("div", "cell ruler"), frame % 10 || frame + 3 > last ? "" : element("b", "", frame))]];
  for (const slot of slots) {
    rows.push([playerName(slot), frame => inputCell(side, slot, frame, last)]);
    if (!isRemote(side, slot)) continue;
    rows.push(["↳ arrival", frame => {
      const late = at(side, side.late[slot], frame);
      return bar(late > 0 ? "late" : "early", late === undefined ? 0 : Math.max(late, 0.1), 12, describeArrival(late));
    }]);
  }
  if (side.late) {
    rows.push(["rollbacks", frame => bar("rollback", at(side, side.rolledBack, frame), 12, `${at(side, side.rolledBack, frame)} frames deep`)]);
    rows.push(["stalls", frame => bar("stall", at(side, side.stalls, frame), 12, `${at(side, side.stalls, frame)} ticks`)]);
  }
  rows.push(["checksum", frame => {
    const checksum = at(side, side.checksums, frame);
    return Object.assign(element("div", "cell " + (!checksum ? "" : differsAt(frame) ? "differs" : "same")), { title: checksum ?? "" });
  }]);
  return rows;
}

function drawTimelines() {
  const width = Math.max(10, Math.floor((byId("timelines").clientWidth - labelWidth) / columnWidth));
  if (chosen < windowFirst + 2 || chosen > windowFirst + width - 3) windowFirst = chosen - Math.floor(width * 2 / 3);
  windowFirst = Math.max(data.first, Math.min(windowFirst, data.last - width + 1));
  const last = Math.min(windowFirst + width - 1, data.last);
  byId("timelines").replaceChildren(...data.sides.flatMap(side => {
    const rows = rowsOf(side, last);
    const timeline = holding(element("div", "timeline"), holding(element("div", "labels"), ...rows.map(([label]) => element("div", "", label))));
    for (let frame = windowFirst; frame <= last; frame++) {
      const column = holding(element("div", frame === chosen ? "column chosen" : "column"), ...rows.map(([, cell]) => cell(frame)));
      column.dataset.frame = frame;
      column.onclick = () => choose(frame);
      timeline.append(column);
    }
    const about = [side.about, side.late ? "" : "no timeline of ticks"].filter(Boolean).join(" · ");
    return [holding(element("h2"), element("bdi", "", side.name), element("small", "", about)), timeline];
  }));
  drawOverview(last);
}

let overview; // of the whole match, which does not change
function drawOverview(last) {
  const canvas = byId("overview"), pen = canvas.getContext("2d"), height = canvas.height;
  const colour = name => getComputedStyle(canvas).getPropertyValue("--" + name);
  const unit = canvas.clientWidth / (data.last - data.first + 1), x = frame => (frame - data.first) * unit;
  if (overview?.width !== canvas.clientWidth) {
    canvas.width = Math.max(canvas.clientWidth, 1);
    const most = (list, frame) => Math.max(...data.sides.map(side => at(side, side[list], frame) ?? 0));
    for (const [name, amount] of [["rollback", f => most("rolledBack", f) / 16], ["stall", f => most("stalls", f) / 16], ["differs", f => +differsAt(f)]]) {
      pen.fillStyle = colour(name);
      for (let frame = data.first; frame <= data.last; frame++) pen.fillRect(x(frame), height, Math.max(unit, 1), -height * amount(frame));
    }
    overview = pen.getImageData(0, 0, canvas.width, height);
  }
  pen.putImageData(overview, 0, 0);
  pen.strokeStyle = colour("ink");
  pen.strokeRect(x(windowFirst) + 0.5, 0.5, Math.max(x(last + 1) - x(windowFirst) - 1, 2), height - 1);
}

// The table.

function row(name, values, className = "") {
  return holding(element("tr", className), element("th", "", name), ...values.map(value => element("td", "", value ?? "")));
}

function eventRows() {
  const compared = (name, values) => row(name, values, disagree(values) ? "differs" : "");
  const rows = [compared("checksum", data.sides.map(side => at(side, side.checksums, chosen)))];
  for (const slot of slots) {
    rows.push(compared(playerName(slot), data.sides.map(side => inputOf(side, slot, chosen))));
    const late = data.sides.map(side => isRemote(side, slot) ? at(side, side.late[slot], chosen) : undefined);
    if (late.some(n => n !== undefined)) rows.push(row("↳ arrival", late.map(n => n === undefined ? n : describeArrival(n))));
  }
  if (data.sides.some(side => side.late)) {
    rows.push(row("stepped again by", data.sides.map(describeRollbacks)));
    rows.push(row("ticks stalled", data.sides.map(side => at(side, side.stalls, chosen))));
  }
  return rows;
}

// describeRollbacks lists those that went back over the chosen frame.
function describeRollbacks(side) {
  const found = [];
  for (let frame = chosen; side.late && frame < chosen + 200; frame++) {
    const depth = at(side, side.rolledBack, frame);
    if (depth > 0 && frame - depth <= chosen) found.push(`${depth} deep at ${frame}`);
  }
  return side.late ? found.join(", ") || "no rollback" : "";
}

// shown adds the numbers behind words that are the same for different values.
function shown(values) {
  const parts = values.map(value => value?.split("\0"));
  const ambiguous = disagree(values) && !disagree(parts.map(part => part?.[0]));
  return parts.map(part => part && (ambiguous ? `${part[0]} (${part[1]})` : part[0]));
}

function drawFields() {
  const states = data.sides.map(side => fieldsOf(side, chosen)), before = fieldsOf(data.sides[0], chosen - 1);
  const names = new Set(states.flatMap(state => [...state?.keys() ?? []]));
  const wanted = byId("filter").value.trim().toLowerCase(), rows = [];
  let matching = 0;
  for (const name of names) {
    const values = states.map(state => state && (state.get(name) ?? "none\0")), differs = disagree(values);
    if (!name.toLowerCase().includes(wanted) || byId("only-differing").checked && !differs || ++matching > maxRows) continue;
    rows.push(row(name, shown(values), differs ? "differs" : before && states[0] && before.get(name) !== states[0].get(name) ? "changed" : ""));
  }
  byId("events").replaceChildren(...eventRows());
  byId("fields").replaceChildren(...rows);
  byId("missing").textContent = whatIsMissing(states, matching);
}

function whatIsMissing(states, matching) {
  if (chosen < data.listed[0] || chosen > data.listed[1]) {
    return `This page has the fields of frames ${data.listed[0]} to ${data.listed[1]}. For others, run backstep replay inspect with --frame.`;
  }
  const lacking = data.sides.filter((_, i) => !states[i]).map(side => side.name);
  if (lacking.length > 0) return `The state of this frame was not kept, and cannot be worked out, for ${lacking.join(" and ")}.`;
  if (matching > maxRows) return `The first ${maxRows} of ${matching} fields are shown.`;
  return matching > 0 ? "" : byId("only-differing").checked ? "No field differs here." : "No field has that in its name.";
}

function choose(frame) {
  if (Number.isFinite(frame)) chosen = Math.max(data.first, Math.min(Math.round(frame), data.last));
  byId("frame").value = chosen;
  byId("clock").textContent = `${clock(chosen)} · frames ${data.first} to ${data.last}`;
  byId("only-differing").checked = byId("only-differing").dataset.wanted !== "no" && differsAt(chosen) &&
    data.sides.filter(side => at(side, side.states, chosen) >= 0).length > 1;
  drawTimelines();
  drawFields();
}

document.title = byId("title").textContent = `${data.title}: inspector`;
byId("summary").textContent = data.summary;
byId("summary").classList.toggle("differs", data.differs);
byId("notes").append(...(data.notes ?? []).map(note => element("li", "", note)));
byId("legend").append(...(data.legend ?? []).map(line => element("li", "", line)));
if (slots.length < data.players.length) {
  byId("legend").append(element("li", "", `Not shown, since their inputs never change: ${[...data.players.keys()].filter(isIdle).map(playerName).join(", ")}`));
}
byId("heads").append(holding(element("tr"), element("th"), ...data.sides.map(side => holding(element("th"), element("bdi", "", side.name)))));
byId("first-difference").hidden = !data.differs;

byId("first-difference").onclick = () => choose(data.frame);
byId("previous").onclick = () => choose(chosen - 1);
byId("next").onclick = () => choose(chosen + 1);
byId("frame").onchange = event => choose(event.target.valueAsNumber);
byId("filter").oninput = drawFields;
byId("only-differing").onchange = event => {
  event.target.dataset.wanted = event.target.checked ? "yes" : "no";
  drawFields();
};
byId("overview").onclick = event => choose(data.first + event.offsetX / event.target.clientWidth * (data.last - data.first));
addEventListener("resize", drawTimelines);
addEventListener("keydown", event => {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.code];
  if (direction && !event.altKey && !event.target.matches("#frame, #filter")) choose(chosen + direction * (event.shiftKey ? 10 : 1));
});
choose(chosen);
document.body.dataset.ready = "yes";
