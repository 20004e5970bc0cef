// One slide shows at a time, and the address remembers which.
const slides = [...document.querySelectorAll(".slide")];
const current = () => Math.min(Math.max(parseInt(location.hash.slice(1)) || 1, 1), slides.length);

function turn(steps) {
  history.replaceState(null, "", `#${Math.min(Math.max(current() + steps, 1), slides.length)}`);
  slides.forEach((slide, i) => (slide.hidden = i + 1 !== current()));
  document.querySelector("nav output").textContent = `${current()} / ${slides.length}`;
  const slide = slides[current() - 1];
  slide.querySelector("input, select")?.focus();
  // A wide formula or table shrinks until it fits.
  const body = slide.querySelector(".body");
  const overflows = () => body.scrollHeight > body.clientHeight + 1 || body.scrollWidth > body.clientWidth + 1;
  for (let size = 100; size >= 70; size -= 5) {
    body.style.fontSize = `${size}%`;
    if (!overflows()) break;
  }
}

const STEPS = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1, Home: -1e3, End: 1e3 };
addEventListener("keydown", (event) => {
  const isPress = event.key === " " && event.target.matches("button, select");
  if (event.key in STEPS && !isPress && !event.altKey && !event.metaKey) {
    event.preventDefault();
    turn(STEPS[event.key]);
  }
});
for (const button of document.querySelectorAll("nav button")) {
  button.addEventListener("click", () => turn(Number(button.dataset.step)));
}
for (const event of ["hashchange", "resize", "load"]) addEventListener(event, () => turn(0));
