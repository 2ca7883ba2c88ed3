// A worker that beats 60 times a second for as long as it is told to.
let timer;
onmessage = ({ data: wanted }) => {
  clearInterval(timer);
  if (wanted) timer = setInterval(() => postMessage(null), 1000 / 60);
};
