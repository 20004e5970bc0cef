// Sends a file in pieces, since Jupyter drops the connection on a message of over 10 MB.

const PIECE = 2 ** 21;

function render({ model, el }) {
  const button = el.appendChild(document.createElement("button"));
  button.className = "jupyter-widgets jupyter-button widget-button";
  button.textContent = "Upload…";
  button.ariaLabel = `Upload ${model.get("role")}`;
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  el.appendChild(input);

  let file;
  const send = async (start) => {
    button.textContent = `${Math.round((100 * start) / (file.size || 1))}%`;
    const piece = await file.slice(start, start + PIECE).arrayBuffer();
    model.send({ name: file.name, size: file.size, start }, undefined, [piece]);
  };
  button.onclick = () => input.click();
  input.onchange = () => {
    [file] = input.files;
    input.value = ""; // so that the same file can be chosen again
    if (file) send(0);
  };
  model.on("msg:custom", ({ next }) => {
    if (next && file) return send(next);
    [file, button.textContent] = [null, "Upload…"];
  });

  // Keys pressed on the form's menus must not reach the notebook, where "d d" deletes the cell.
  new ResizeObserver(() => {
    const app = el.closest(".linklab-app");
    if (!app) return;
    app.onkeydown = (event) => event.ctrlKey || event.metaKey || event.stopPropagation();
  }).observe(el);
}

export default { render };
