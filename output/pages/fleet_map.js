// A square for every host, in the order of their names, so that a bad rack is a run of one colour.
/* global audit, element, hostsButton, showHosts */
/* exported hostMap */
"use strict";

const MAP_ROW_LENGTH = 50;
const MAP_COLOURS = {
  error: "#d92d3a", warning: "#f0a81e", note: "#5b8def", "fails a requirement": "#9b59d0", accepted: "#8d96a8", "no findings": "#7fc99b66",
};

function mapState(host) {
  return host.severity || (host.verdict === "fail" ? "fails a requirement" : host.accepted.length ? "accepted" : "no findings");
}

// Hosts whose names differ only in their last number share a row, as those of a rack mostly do.
function mapRows(hosts) {
  const seriesOf = (host) => host.name.replace(/\d+(\D*)$/, "#$1");
  const byName = new Set(hosts.map(seriesOf)).size * 4 <= hosts.length;
  const rows = [];
  for (const host of hosts) {
    const row = rows[rows.length - 1];
    if (row && row.length < MAP_ROW_LENGTH && (!byName || seriesOf(row[0]) === seriesOf(host))) row.push(host);
    else rows.push([host]);
  }
  return rows;
}

// A canvas for each row keeps the page quick with ten thousand hosts.
function mapRow(hosts, size, status) {
  const scale = 2;
  const height = Math.max(size, 10);
  const canvas = element("canvas", {
    width: hosts.length * size * scale, height: height * scale, style: { width: `${hosts.length * size}px` }, role: "img",
    "aria-label": `${hosts.filter((host) => host.severity).length} of ${hosts.length} hosts have findings`,
  });
  const pen = canvas.getContext("2d");
  const side = (size - Math.ceil(size / 10)) * scale;
  hosts.forEach((host, place) => {
    pen.fillStyle = MAP_COLOURS[mapState(host)];
    pen.fillRect(place * size * scale, 0, side, height * scale - (size * scale - side));
  });
  const hostAt = (event) => hosts[Math.min(Math.floor((event.offsetX / canvas.clientWidth) * hosts.length), hosts.length - 1)] || hosts[0];
  canvas.addEventListener("click", (event) => showHosts(hostAt(event).name, [hostAt(event)]));
  canvas.addEventListener("mousemove", (event) => {
    const host = hostAt(event);
    canvas.title = status.textContent = `${host.name}: ${[...new Set(host.findings.map(({ cause }) => cause.kind))].join(", ") || mapState(host)}`;
  });
  return element("div.map-row", hostsButton(hosts[0].name, `from ${hosts[0].name}`, () => hosts), canvas);
}

function hostMap() {
  const count = audit.hosts.length;
  const size = count <= 100 ? 22 : count <= 1000 ? 14 : count <= 3000 ? 9 : 4;
  const status = element("span.muted", { role: "status" });
  const rows = mapRows(audit.hosts);
  const holder = element("div.map-rows", rows.map((row) => mapRow(row, size, status)));
  holder.style.setProperty("--map-width", `${Math.max(...rows.map((row) => row.length)) * size + 100}px`);
  const states = new Set(audit.hosts.map(mapState));
  const key = Object.entries(MAP_COLOURS).filter(([state]) => states.has(state))
    .map(([state, background]) => element("span", element("i", { style: { background } }), state));
  return [element("h3", "All hosts"), element("div.card", { id: "map" }, holder, element("div.map-key", key, status))];
}
