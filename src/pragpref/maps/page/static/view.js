// The map: Leaflet, with shapes from the extract in place of tiles, and labels that never overlap.
import { attempt, byId, element, span } from "/static/common.js";
import { api } from "/static/token.js";

const STYLES = {
  green: { fillColor: "#d3e6c4" },
  water: { fillColor: "#b3d6ea" },
  river: { color: "#8fc1de", weight: 2.5 },
  building: { fillColor: "#ddd7cb" },
  path: { color: "#cfc8b8", weight: 1 },
  street: { color: "#ffffff", weight: 5 },
  road: { color: "#f2cf87", weight: 6 },
  rail: { color: "#a4a6af", weight: 1.2 },
};
const STREET_ZOOM = 17;
const SETTLE_MILLISECONDS = 150;

const map = L.map("map", { preferCanvas: true, minZoom: 3, maxZoom: 20, zoomSnap: 0.25 }).setView([0, 0], 3);
map.attributionControl.setPrefix(false).addAttribution("© OpenStreetMap contributors, ODbL");
L.control.scale({ imperial: false }).addTo(map);
map.createPane("labels");
const [shapes, labels, pins] = [1, 2, 3].map(() => L.layerGroup().addTo(map));
const ruler = element("canvas").getContext("2d");
let drawing = { towns: [], streets: [] }, opened = [], timer, requests = 0;

/** Show these [{lat, lon, name, centre}], and call `onOpen` with the one that is pressed. */
export function pin(places, onOpen) {
  pins.clearLayers();
  for (const place of places) {
    const icon = L.divIcon({ className: place.centre ? "marker centre" : "marker", iconSize: [28, 28] });
    place.marker = L.marker([place.lat, place.lon], { icon, title: place.name }).addTo(pins);
    place.marker.on("click keypress", () => onOpen(place));
  }
  highlight([]);
}

/** Mark these pinned places as open, and name them. */
export function highlight(places) {
  opened = places;
  const markers = new Set(places.map(({ marker }) => marker));
  pins.eachLayer((marker) => {
    marker.setZIndexOffset(markers.has(marker) ? 1000 : 0).getElement().ariaExpanded = String(markers.has(marker));
  });
  label();
}

/** Move to where all these [{lat, lon}] are in view. */
export function fit(places) {
  const options = { padding: [45, 45], maxZoom: STREET_ZOOM, animate: false };
  if (places.length) map.fitBounds(places.map(({ lat, lon }) => [lat, lon]), options);
}

async function load() {
  const bounds = map.getBounds().pad(0.1), request = ++requests;
  const within = (limit, value) => Math.max(-limit, Math.min(limit, value));
  const [west, east] = [bounds.getWest(), bounds.getEast()].map((each) => within(180, each));
  const [south, north] = [bounds.getSouth(), bounds.getNorth()].map((each) => within(90, each));
  if (west >= east) return;
  const loaded = await api(`drawing?${new URLSearchParams({ west, south, east, north })}`);
  if (request !== requests) return;
  drawing = loaded;
  shapes.clearLayers();
  const thinning = Math.max(0.3, Math.min(1, 2 ** (map.getZoom() - STREET_ZOOM + 1)));
  for (const [name, lines] of Object.entries(drawing.layers)) {
    const { fillColor, color, weight = 0 } = STYLES[name];
    const style = { fillColor, color, weight: weight * thinning, stroke: !fillColor, fillOpacity: 1, interactive: false };
    L[fillColor ? "polygon" : "polyline"](L.GeoJSON.coordsToLatLngs(lines, fillColor ? 2 : 1), style).addTo(shapes);
  }
  label();
}

/** Name the open places, then towns, then streets, leaving out any that would cover another. */
function label() {
  labels.clearLayers();
  const view = L.bounds([0, 0], map.getSize());
  const pixel = ([lon, lat]) => map.latLngToContainerPoint([lat, lon]);
  const around = (point, run, rise) => L.bounds(point.subtract([run, rise]), point.add([run, rise]));
  const taken = [];
  const place = (name, className, point, angle = 0) => {
    ruler.font = `600 ${className === "street" ? 11 : 13}px system-ui, sans-serif`;
    const half = ruler.measureText(name).width / 2 + 6;
    const box = around(point, half * Math.cos(angle) + 4, half * Math.abs(Math.sin(angle)) + 10);
    const isShown = className === "open" ? view.intersects(box) : view.contains(box);
    if (!isShown || taken.some((other) => other.intersects(box))) return false;
    taken.push(box);
    const html = span(className, name);
    html.style.rotate = `${angle}rad`;
    const icon = L.divIcon({ html, className: "label", iconSize: [0, 0] });
    const pane = className === "open" ? "tooltipPane" : "labels";
    L.marker(map.containerPointToLatLng(point), { icon, pane, interactive: false, keyboard: false }).addTo(labels);
    return true;
  };
  for (const { name, lon, lat } of opened) place(name, "open", pixel([lon, lat]).subtract([0, 24]));
  pins.eachLayer((marker) => taken.push(around(map.latLngToContainerPoint(marker.getLatLng()), 6, 6)));
  for (const { name, lon, lat } of drawing.towns) place(name, "town", pixel([lon, lat]));
  for (const { name, stretches } of drawing.streets) {
    stretches.some((ends) => {
      const [from, to] = ends.map(pixel);
      const angle = Math.atan((to.y - from.y) / (to.x - from.x));
      const isLong = from.distanceTo(to) > 4 * name.length;
      return isLong && [0.5, 0.3, 0.7].some((share) => place(name, "street", from.add(to.subtract(from).multiplyBy(share)), angle));
    });
  }
}

map.on("zoomend", label);
map.on("moveend", () => {
  clearTimeout(timer);
  timer = setTimeout(() => load().catch((error) => (byId("problem").textContent = error.message)), SETTLE_MILLISECONDS);
});

attempt(async () => {
  const [west, south, east, north] = await api("view");
  if (!pins.getLayers().length) map.fitBounds([[south, west], [north, east]], { animate: false });
});
