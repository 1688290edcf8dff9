// The drawn map: a canvas to drag and zoom, with a button for each marker.
import { attempt, byId } from "/static/common.js";
import { api } from "/static/token.js";

const STYLES = {
  green: { fill: "#d3e6c4" },
  water: { fill: "#b3d6ea" },
  river: { stroke: "#8fc1de", width: 2.5 },
  building: { fill: "#d9d3c7" },
  path: { stroke: "#cfc8b8", width: 1 },
  street: { stroke: "#ffffff", width: 4 },
  road: { stroke: "#f2cf87", width: 5 },
  rail: { stroke: "#8d8f99", width: 1.5 },
};
const SMALLEST_SPAN = 0.004; // Degrees of latitude.
const SETTLE_MILLISECONDS = 150;

const canvas = byId("canvas");
const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));
// The middle of the view, and degrees of latitude in a pixel.
let lon = 0, lat = 0, scale = 1e-4;
let drawing = { layers: {}, labels: [] }, pins = [], timer, requests = 0;

const stretch = () => Math.cos((lat * Math.PI) / 180);
const pixel = (x, y) => [canvas.clientWidth / 2 + ((x - lon) * stretch()) / scale, canvas.clientHeight / 2 - (y - lat) / scale];

/** Show these [{lon, lat, node}] on the map. */
export function pin(markers) {
  pins = markers;
  byId("markers").replaceChildren(...markers.map(({ node }) => node));
  paint();
}

/** Move to where all these [{lon, lat}] are in view. */
export function fit(points, margin = 1.4) {
  if (!points.length) return;
  const [[west, east], [south, north]] = ["lon", "lat"].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
  [lon, lat] = [(west + east) / 2, (south + north) / 2];
  const across = ((east - west) * stretch()) / canvas.clientWidth;
  scale = margin * Math.max(across, Math.max(north - south, SMALLEST_SPAN) / canvas.clientHeight);
  moved();
}

function moved() {
  [lon, lat, scale] = [clamp(lon, 179.9), clamp(lat, 85), Math.max(1e-6, Math.min(scale, 0.3))];
  paint();
  clearTimeout(timer);
  timer = setTimeout(() => load().catch((error) => (byId("problem").textContent = error.message)), SETTLE_MILLISECONDS);
}

async function load() {
  const [run, rise] = [(canvas.clientWidth * scale) / stretch() / 2, (canvas.clientHeight * scale) / 2];
  const box = { west: clamp(lon - run, 180), south: clamp(lat - rise, 90), east: clamp(lon + run, 180), north: clamp(lat + rise, 90) };
  const request = ++requests;
  const loaded = await api(`drawing?${new URLSearchParams(box)}`);
  if (request !== requests) return;
  drawing = loaded;
  paint();
}

function paint() {
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  const pen = Object.assign(canvas.getContext("2d"), { lineCap: "round", lineJoin: "round", textAlign: "center" });
  pen.scale(devicePixelRatio, devicePixelRatio);
  for (const [name, lines] of Object.entries(drawing.layers)) {
    const { fill, stroke, width } = STYLES[name];
    pen.beginPath();
    for (const line of lines) line.forEach((point, at) => pen[at ? "lineTo" : "moveTo"](...pixel(...point)));
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width * Math.max(0.3, Math.min(1, 4e-5 / scale)) });
    fill ? pen.fill("evenodd") : pen.stroke();
  }
  Object.assign(pen, { font: "600 13px system-ui, sans-serif", fillStyle: "#555968", strokeStyle: "#fff", lineWidth: 3 });
  for (const label of drawing.labels) for (const how of ["strokeText", "fillText"]) pen[how](label.name, ...pixel(label.lon, label.lat));
  for (const marker of pins) {
    const [x, y] = pixel(marker.lon, marker.lat);
    Object.assign(marker.node.style, { left: `${x}px`, top: `${y}px` });
    marker.node.hidden = x < 0 || y < 0 || x > canvas.clientWidth || y > canvas.clientHeight;
  }
}

function zoom(factor) {
  scale *= factor;
  moved();
}

byId("in").onclick = () => zoom(0.5);
byId("out").onclick = () => zoom(2);
let grip;
canvas.onpointerdown = (event) => canvas.setPointerCapture((grip = event).pointerId);
canvas.onpointermove = (event) => {
  if (!canvas.hasPointerCapture(event.pointerId)) return;
  lon -= ((event.clientX - grip.clientX) * scale) / stretch();
  lat += (event.clientY - grip.clientY) * scale;
  grip = event;
  moved();
};
addEventListener("resize", moved);

attempt(async () => {
  const [west, south, east, north] = await api("view");
  if (!pins.length) fit([{ lon: west, lat: south }, { lon: east, lat: north }], 1);
});
