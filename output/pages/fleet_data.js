// The fleet page's data, with numbers turned into references, and the pieces that its sections share.
/* global readDocument, element, plural, bytesText, valueText, breakable */
/* exported audit, realGpus, driverOf, gpuName, spelled, pathLabel, stackedBar, growingList, section, countText,
   TONES, tableRow, someNames, valueCell */
"use strict";

const audit = readDocument();
const NAMES_SHOWN = 3;
const TONES = { error: "bad", warning: "warning", note: "accent" };

audit.cohorts.forEach((cohort) => (cohort.devices = []));
audit.hosts.forEach((host, number) => Object.assign(host, { number, devices: [], findings: [], accepted: [], resolved: [] }));
for (const device of audit.devices) {
  device.host = audit.hosts[device.host];
  device.cohort = audit.cohorts[device.cohort];
  device.host.devices.push(device);
  device.cohort.devices.push(device);
}
// Each host gets its own { cause, fact, place }s, and each cause its hosts.
for (const list of ["findings", "accepted", "resolved"]) {
  for (const cause of audit[list]) {
    const hosts = new Set();
    for (const fact of cause.facts) {
      for (const place of fact.places.filter(({ host }) => host !== undefined)) {
        hosts.add(audit.hosts[place.host]);
        audit.hosts[place.host][list].push({ cause, fact, place });
      }
    }
    Object.assign(cause, { hosts: [...hosts], tone: list === "findings" ? TONES[cause.severity] : "" });
  }
}

// One device for each GPU. Software renderers count only where there is nothing else.
function realGpus(devices) {
  const real = devices.filter((device) => device.isGpu !== false);
  return real.length ? real : devices;
}

function tableRow(cells) {
  return element("tr", cells.map((cell) => element("td", [cell])));
}

function someNames(items, nameOf) {
  const rest = items.length - NAMES_SHOWN;
  return items.slice(0, NAMES_SHOWN).map(nameOf).join(", ") + (rest > 0 ? ` and ${countText(rest)} more` : "");
}

function valueCell(path, value, tone = "") {
  const text = spelled(path, value);
  return element(`span.mono.value.${tone}`, { title: text }, text);
}

function driverOf(entry) {
  return [entry.driver, entry.driverVersion].filter(Boolean).join(" ") || "unknown";
}

function gpuName(gpu) {
  return gpu.host.devices.length > 1 ? `${gpu.host.name}:${gpu.index}` : gpu.host.name;
}

function countText(count) {
  return count.toLocaleString("en");
}

// A value at `path`, where null stands for one that is absent.
function spelled(path, value) {
  if (value == null) return "absent";
  if (typeof value === "object" || typeof value === "string") return valueText(value);
  if (path.endsWith("Bytes")) return bytesText(value);
  if (path.endsWith("BytesPerSecond")) return `${(Number(value) / 1e9).toFixed(1)} GB/s`;
  if (path.endsWith("OperationsPerSecond")) return `${(Number(value) / 1e12).toFixed(1)} TFLOP/s`;
  return path.startsWith("extensions.") && value !== true ? `revision ${value}` : valueText(value);
}

// The last name of a path stands out, and the long names of list items on the way give place to it.
function pathLabel(whole) {
  const path = whole.replace(/\[[^\]]{60,}\](?=\.)/g, "[…]");
  const cut = path.replace(/\[[^\]]*\]$/, "").lastIndexOf(".") + 1;
  return element("span.mono", { title: path !== whole && whole }, element("span.muted", breakable(path.slice(0, cut))), breakable(path.slice(cut)));
}

// `parts` are [count, tone].
function stackedBar(parts, total) {
  const fills = parts.filter(([count]) => count > 0).map(([count, tone]) =>
    element(`span.${tone}`, { style: { width: `${(100 * count) / total}%` } }));
  return element("div.bar", { "aria-hidden": "true" }, fills);
}

// Puts the first items into `holder`, and gives that with a button for more, so no list slows the page down.
function growingList(holder, items, draw, first, noun) {
  let shown = 0;
  const more = element("button.more", { onclick: () => grow(Math.max(shown * 2, 50)) });
  const grow = (count) => {
    (holder.querySelector("tbody") || holder).append(...items.slice(shown, shown + count).map(draw));
    shown += count;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${plural(items.length - shown, noun)} left)`;
  };
  grow(first);
  return [holder, more];
}

function section(id, title, ...contents) {
  return element("section", { id }, element("h2", title), contents);
}
