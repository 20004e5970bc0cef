// Each explorer's control picks one of the frames that the explorer itself drew beforehand.
for (const figure of document.querySelectorAll(".explorer")) {
  const { folder, frames, opening, size } = JSON.parse(figure.dataset.frames);
  const control = figure.querySelector("input, select");
  const play = figure.querySelector("button");
  const tip = figure.querySelector(".tip");
  const [loaded, spots] = [[], []];
  let timer = null;

  function load(stop) {
    loaded[stop] ??= Object.assign(new Image(), { src: `${folder}/${stop}.webp` });
    return loaded[stop];
  }

  async function show() {
    const stop = control.value;
    tip.hidden = true;
    const { value, numbers } = frames[stop];
    figure.querySelector("output").textContent = value;
    control.setAttribute("aria-valuetext", value);
    await load(stop).decode();
    if (stop !== control.value) return; // a later move has overtaken this one
    figure.querySelector("img").src = loaded[stop].src;
    figure.querySelectorAll(".numbers span").forEach((span) => span.remove());
    for (const [name, number] of numbers) {
      const span = figure.querySelector(".numbers").appendChild(document.createElement("span"));
      span.append(`${name}: `, Object.assign(document.createElement("b"), { textContent: number }));
    }
  }

  async function point({ clientX, clientY }) {
    const stop = control.value;
    spots[stop] ??= new Promise((resolve) => {
      const script = Object.assign(document.createElement("script"), { src: `${folder}/${stop}.js` });
      script.onload = () => resolve(script.spots);
      document.head.append(script);
    });
    const box = figure.querySelector("img").getBoundingClientRect();
    const scale = Math.min(box.width / size[0], box.height / size[1]);
    const x = size[0] / 2 + (clientX - box.left - box.width / 2) / scale;
    const y = size[1] / 2 + (clientY - box.top - box.height / 2) / scale;
    let nearest = { distance: 24, text: "" };
    for (const [spotX, spotY, text] of await spots[stop]) {
      const distance = Math.hypot(spotX - x, spotY - y);
      if (distance < nearest.distance) nearest = { distance, text };
    }
    Object.assign(tip, { textContent: nearest.text, hidden: !nearest.text });
    const frame = figure.getBoundingClientRect();
    const left = Math.min(clientX - frame.left, frame.width - tip.offsetWidth);
    const isLow = clientY + 20 + tip.offsetHeight > innerHeight;
    const top = clientY - frame.top + (isLow ? -20 - tip.offsetHeight : 20);
    Object.assign(tip.style, { left: `${Math.max(left, 0)}px`, top: `${top}px` });
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    if (play) play.textContent = "Play";
  }

  function step() {
    control.value = (Number(control.value) + 1) % frames.length;
    show();
    if (Number(control.value) === frames.length - 1) pause();
  }

  // The other frames are fetched only once the reader reaches for the control.
  for (const event of ["pointerenter", "focusin"]) {
    figure.querySelector(".control").addEventListener(event, () => frames.forEach((_, i) => load(i)));
  }
  for (const event of ["pointermove", "click"]) figure.querySelector("img").addEventListener(event, point);
  figure.querySelector("img").addEventListener("mouseleave", () => (tip.hidden = true));
  control.addEventListener("input", () => (pause(), show()));
  // Going back restores the control, but not the picture.
  window.addEventListener("pageshow", () => Number(control.value) !== opening && show());
  play?.addEventListener("click", () => {
    if (timer) return pause();
    play.textContent = "Pause";
    timer = setInterval(step, Math.min(700, 8000 / frames.length));
    step();
  });
}
