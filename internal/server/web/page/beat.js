// A worker that beats 60 times a second while the page says that it is hidden. It
// waits for the page to answer each beat, or on a slow machine they would pile up
// ahead of the opponent's packets.
let timer = 0, answered = false;

onmessage = ({ data: hidden }) => {
  answered = true;
  if (hidden) {
    timer ||= setInterval(beat, 1000 / 60);
  } else {
    clearInterval(timer);
    timer = 0;
  }
};

function beat() {
  if (answered) postMessage(null);
  answered = false;
}
