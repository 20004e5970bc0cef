// The page's half of an explorer. It reports the pointer and the keys, and shows Python's answer.

const MOVES = /^(Arrow|Page|Escape)/;

// Python paces Play: it asks to be woken after each step.
function initialize({ model }) {
  let timer;
  model.on("msg:custom", ({ wake }) => {
    if (!wake) return;
    clearTimeout(timer);
    timer = setTimeout(() => model.send({ type: "step" }), wake);
  });
}

function add(parent, tag, attributes) {
  const child = parent.appendChild(document.createElement(tag));
  for (const name in attributes) child.setAttribute(name, attributes[name]);
  return child;
}

// Mend two things that ipywidgets leaves undone: sliders' names, and keys that reach the notebook.
function tend(explorer) {
  for (const slider of explorer.querySelectorAll(".widget-slider")) {
    const label = slider.querySelector(".widget-label").textContent;
    const handle = slider.querySelector(".noUi-handle, .ui-slider-handle");
    handle?.setAttribute("role", "slider");
    handle?.setAttribute("aria-label", label);
  }
  explorer.onkeydown = (event) => {
    const isCommand = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
    if (!isCommand) event.stopPropagation();
  };
}

// Tell the style sheet how much height is not the picture's. It only grows, so nothing wobbles.
function keepInSight(explorer, image) {
  let rest = 0;
  const measure = () => {
    rest = Math.min(Math.max(rest, explorer.offsetHeight - image.offsetHeight), 260);
    explorer.style.setProperty("--rest", `${rest}px`);
  };
  new ResizeObserver(() => requestAnimationFrame(measure)).observe(explorer);
  measure();
  // Shift+Enter has scrolled on to the next cell, past the controls that it was pressed for.
  if (explorer.closest(".jp-Cell:has(+ .jp-mod-active)")) explorer.scrollIntoView({ block: "nearest" });
}

function render({ model, el }) {
  el.classList.add("linklab-picture");
  const stage = add(el, "div", { class: "linklab-stage" });
  const image = add(stage, "img", { alt: model.get("alt"), draggable: false });
  const rings = [0, 1].map(() => add(stage, "div", { class: "linklab-ring", hidden: "" }));
  const tip = add(stage, "div", { class: "linklab-tip", "aria-live": "polite" });
  const hint = add(el, "div", { class: "linklab-hint" });

  const draw = () => {
    URL.revokeObjectURL(image.complete ? image.src : "");
    image.src = URL.createObjectURL(new Blob([model.get("value")], { type: "image/png" }));
  };
  const explain = () => {
    hint.textContent = model.get("hint");
    if (!hint.textContent) return;
    Object.assign(stage, { tabIndex: 0, role: "application", ariaLabel: hint.textContent });
  };

  // One move travels at a time, so that a busy kernel gathers no backlog.
  let isWaiting = false, latest = null;
  const report = (message) => {
    latest = isWaiting && message.type === "point" ? message : null;
    if (latest) return;
    isWaiting = true;
    model.send(message);
  };
  const answer = ({ text, panel, rings: places }) => {
    if (!places) return;
    rings.forEach((ring, i) => {
      ring.hidden = !places[i];
      if (places[i]) [ring.style.left, ring.style.top] = places[i].map((at) => `${100 * at}%`);
    });
    // The tip lies over its panel's legend, where it hides no neighbour of the node in hand.
    tip.textContent = text;
    tip.style.left = `${100 * panel}%`;
    tip.style.transform = `translateX(${-100 * panel}%)`;
    tip.classList.toggle("linklab-above", places[0]?.[1] > 0.85);
    stage.dispatchEvent(new Event("answered", { bubbles: true }));
    isWaiting = false;
    if (latest) report(latest);
  };
  const at = (type) => (event) => {
    const box = image.getBoundingClientRect();
    const [x, y] = [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
    if (model.get("hint")) report({ type, x, y });
  };
  stage.onmousemove = at("point");
  stage.onclick = at("click");
  stage.onmouseleave = stage.onblur = () => report({ type: "point", x: -1, y: -1 });
  stage.onkeydown = (event) => {
    const isClick = [" ", "Enter"].includes(event.key) && !event.shiftKey && !event.ctrlKey;
    if (!isClick && !MOVES.test(event.key)) return;
    event.preventDefault();
    report(isClick ? { type: "click" } : { type: "key", key: event.key });
  };

  const arrival = new ResizeObserver(() => {
    const explorer = el.closest(".linklab");
    if (!explorer || !image.offsetHeight) return;
    arrival.disconnect();
    // The controls reach the page in their own time, so they are tended again on taking focus.
    tend(explorer);
    explorer.addEventListener("focusin", () => tend(explorer));
    keepInSight(explorer, image);
  });
  arrival.observe(image);

  model.on("change:value", draw);
  model.on("change:hint", explain);
  model.on("msg:custom", answer);
  draw();
  explain();
}

export default { initialize, render };
