// Fingers: a stick and buttons in a fight, and a pointer everywhere else.

// touch is read by the game in each frame, which clears struck, click, grab, scroll and swipe.
// A tap may be over before the next frame, so those keep it until then.
export const touch = {
  inUse: false,
  stickX: 0, stickY: 0, // from -1 to 1, y downward
  held: 0, struck: 0, // a bit for each button, in the order of the page
  x: 0, y: 0, down: false, click: false, grab: false, scroll: 0, swipe: 0, // the pointer, in CSS pixels
};

const byId = (id) => document.getElementById(id);
const centreOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

function use(inUse) {
  touch.inUse = inUse;
  document.body.classList.toggle("touch", inUse);
}

// follow calls begin for each finger that lands on an element. It may return
// what to do as that finger moves and lifts.
function follow(element, begin) {
  const fingers = new Map();
  element.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "mouse") fingers.set(event.pointerId, begin(event));
  });
  // On the window, since a fight may end and hide the element under a finger.
  addEventListener("pointermove", (event) => fingers.get(event.pointerId)?.move(event));
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, (event) => {
      fingers.get(event.pointerId)?.lift(type === "pointerup");
      fingers.delete(event.pointerId);
    });
  }
}

const slop = 10;
const clickAt = ({ x, y }) => Object.assign(touch, { x, y, click: true });

// The stick comes to the thumb, unless the thumb lands on it, and is dragged
// along past its rim, so that reversing never takes a long way back.
function beginStick(event) {
  const stick = byId("stick"), knob = byId("knob");
  if (stick.classList.contains("held")) return null;
  const box = stick.getBoundingClientRect(), home = centreOf(box), reach = box.width * 0.34;
  const landedOnIt = Math.hypot(event.x - home.x, event.y - home.y) < box.width / 2;
  const centre = landedOnIt ? { ...home } : { x: event.x, y: event.y };
  let still = !landedOnIt;
  const move = ({ x, y }) => {
    still &&= Math.hypot(x - event.x, y - event.y) < slop;
    const far = Math.max(Math.hypot(x - centre.x, y - centre.y), reach);
    touch.stickX = (x - centre.x) / far;
    touch.stickY = (y - centre.y) / far;
    centre.x = x - touch.stickX * reach;
    centre.y = y - touch.stickY * reach;
    stick.style.translate = `${centre.x - home.x}px ${centre.y - home.y}px`;
    knob.style.translate = `${touch.stickX * reach}px ${touch.stickY * reach}px`;
  };
  stick.classList.add("held");
  move(event);
  return {
    move,
    lift(onPurpose) {
      if (still && onPurpose) clickAt(event); // It may have been for something under the pad.
      touch.stickX = touch.stickY = 0;
      stick.style.translate = knob.style.translate = "";
      stick.classList.remove("held");
    },
  };
}

// A finger presses the nearest button, even from a little outside it, and can roll onto another.
const pressing = new Map();
function beginButton(event) {
  const buttons = [...byId("buttons").children], boxes = buttons.map((button) => button.getBoundingClientRect());
  const update = () => {
    const held = [...pressing.values()].reduce((all, bit) => all | bit, 0);
    touch.struck |= held & ~touch.held;
    touch.held = held;
    buttons.forEach((button, i) => button.classList.toggle("held", Boolean(held & (1 << i))));
  };
  const move = ({ x, y }) => {
    const distances = boxes.map((box) => Math.hypot(x - centreOf(box).x, y - centreOf(box).y) / box.width);
    const nearest = Math.min(...distances);
    pressing.set(event.pointerId, nearest < 0.85 ? 1 << distances.indexOf(nearest) : 0);
    update();
  };
  move(event);
  const missed = !pressing.get(event.pointerId);
  return {
    move,
    lift(onPurpose) {
      if (missed && onPurpose && !pressing.get(event.pointerId)) clickAt(event);
      pressing.delete(event.pointerId);
      update();
    },
  };
}

// On a menu a tap clicks, a drag up or down scrolls, and a drag across holds a slider or turns a page.
function beginPointer(start) {
  const notch = 26, sweep = 60;
  let gesture = "tap", scrolledTo = start.y, swept = 0;
  return {
    move({ x, y }) {
      const across = Math.abs(x - start.x), down = Math.abs(y - start.y);
      swept = across > sweep ? Math.sign(x - start.x) : 0;
      // A thumb swipes in an arc, which may begin sideways.
      if (down > slop && down > across / 2 && (gesture === "tap" || down > across)) {
        gesture = "scroll";
        touch.down = false;
      }
      if (gesture === "tap" && across > 2 * slop) {
        gesture = "slide";
        Object.assign(touch, { x: start.x, y: start.y, down: true, grab: true });
      } else if (gesture === "slide" && !touch.grab) {
        touch.x = x;
      } else if (gesture === "scroll") {
        touch.scroll += (y - scrolledTo) / notch;
        scrolledTo = y;
      }
    },
    lift(onPurpose) {
      if (gesture === "tap" && onPurpose) clickAt(start);
      if (gesture === "slide" && onPurpose) touch.swipe = swept;
      touch.down = false;
    },
  };
}

export function listenToFingers(canvas) {
  use(matchMedia("(pointer: coarse)").matches);
  addEventListener("pointerdown", (event) => use(event.pointerType !== "mouse"), true);
  canvas.addEventListener("keydown", () => use(false));
  follow(canvas, beginPointer);
  follow(byId("thumb"), beginStick);
  follow(byId("buttons"), beginButton);
  // No magnifier, menu or made-up mouse click from a long press.
  byId("pad").addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  // With a mouse again, the controls are in the way.
  addEventListener("pointermove", (event) => event.pointerType === "mouse" && event.movementX && use(false));
}
