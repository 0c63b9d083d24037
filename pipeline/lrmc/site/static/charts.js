// Names the dots of teams, and saves a chart as a PNG, with its caption, in the colours on screen.

const PAINT = ["fill", "stroke", "stroke-width", "stroke-linejoin", "font-size", "font-family", "text-anchor", "paint-order"];
const SCALE = 3;
const CAPTION_HEIGHT = 34;

const dots = [...document.querySelectorAll("circle[data-id]")];
const centre = (dot) => [dot.cx.baseVal.value, dot.cy.baseVal.value];
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

// Puts a dot's name on the first side of it that is clear of the `taken` boxes, if any is.
function nameDot(dot, kind, taken) {
  const svg = dot.ownerSVGElement;
  const label = svg.appendChild(document.createElementNS(svg.namespaceURI, "text"));
  label.setAttribute("class", kind);
  label.textContent = dot.textContent;
  const [x, y] = centre(dot);
  const { width, height } = label.getBBox();
  const corners = [[x - width / 2, y - 4 - height], [x + 6, y - height / 2], [x - 6 - width, y - height / 2], [x - width / 2, y + 5]];
  const isClear = (box) => box.x > 0 && box.x + width < svg.viewBox.baseVal.width && !taken.some((other) => overlap(box, other));
  const box = corners.map(([x, y]) => ({ x, y, width, height })).find(isClear);
  if (!box) return label.remove();
  label.setAttribute("x", box.x + width / 2);
  label.setAttribute("y", box.y + 0.8 * height);
  taken.push(box);
}

function markDots(ids) {
  for (const label of document.querySelectorAll("text.name")) label.remove();
  const marked = dots.filter((dot) => ids.includes(dot.dataset.id));
  for (const dot of dots) dot.setAttribute("class", marked.includes(dot) ? "dot" : "faint");
  const taken = marked.map((dot) => dot.getBBox());
  for (const dot of marked) nameDot(dot, "name", taken);
}

// The nearest dot, since a finger is wider than one.
function nameNearest(event) {
  const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(event.currentTarget.getScreenCTM().inverse());
  const distance = (dot) => Math.hypot(centre(dot)[0] - pointer.x, centre(dot)[1] - pointer.y);
  const nearest = dots.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best));
  document.querySelector("text.pointed")?.remove();
  for (const dot of dots) dot.classList.toggle("pointed", dot === nearest);
  nameDot(nearest, "name pointed", []);
}

for (const type of ["pointermove", "pointerdown"]) dots[0]?.ownerSVGElement.addEventListener(type, nameNearest);

async function saveChart(figure) {
  const svg = figure.querySelector("svg");
  const copy = svg.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  // An image does not see the page's style sheet.
  svg.querySelectorAll("*").forEach((part, at) => {
    const style = getComputedStyle(part);
    for (const name of PAINT) copies[at].style.setProperty(name, style.getPropertyValue(name));
  });
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();

  const { width, height } = svg.viewBox.baseVal;
  const canvas = Object.assign(document.createElement("canvas"), { width: SCALE * width, height: SCALE * (height + CAPTION_HEIGHT) });
  const pen = canvas.getContext("2d");
  const { backgroundColor, color } = getComputedStyle(figure);
  pen.scale(SCALE, SCALE);
  pen.fillStyle = backgroundColor;
  pen.fillRect(0, 0, width, height + CAPTION_HEIGHT);
  pen.fillStyle = color;
  pen.font = "600 13px system-ui, sans-serif";
  pen.fillText(`${svg.ariaLabel} · LRMC`, 12, 22, width - 24);
  pen.drawImage(image, 0, CAPTION_HEIGHT, width, height);
  const download = `${svg.ariaLabel.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.png`;
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download }).click();
}

for (const button of document.querySelectorAll("button.save")) {
  button.hidden = false;
  button.addEventListener("click", () => saveChart(button.closest("figure")));
}
