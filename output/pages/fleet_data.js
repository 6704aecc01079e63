// The fleet page's data, with numbers turned into references, and the pieces that its sections share.
/* global readDocument, element, plural, bytesText, valueText, breakable */
/* exported audit, realGpus, driverOf, gpuName, spelled, pathLabel, stackedBar, growingList, section, countText */
"use strict";

const audit = readDocument();
const SEVERITIES = ["error", "warning", "note"];

audit.cohorts.forEach((cohort) => (cohort.gpus = []));
audit.hosts.forEach((host, number) => Object.assign(host, { number, gpus: [], findings: [] }));
for (const gpu of audit.gpus) {
  gpu.host = audit.hosts[gpu.host];
  gpu.cohort = audit.cohorts[gpu.cohort];
  gpu.host.gpus.push(gpu);
  gpu.cohort.gpus.push(gpu);
}
for (const finding of audit.findings) {
  finding.gpus = finding.gpus && finding.gpus.map((number) => audit.gpus[number]);
  const hosts = finding.gpus ? finding.gpus.map((gpu) => gpu.host) : finding.hosts.map((number) => audit.hosts[number]);
  finding.count = hosts.length;
  finding.hosts = [...new Set(hosts)];
  finding.rank = SEVERITIES.indexOf(finding.severity);
  finding.tone = ["bad", "warning", ""][finding.rank];
  finding.hosts.forEach((host) => host.findings.push(finding));
}

// Software renderers count only in a fleet that has nothing else.
function realGpus(gpus) {
  const real = gpus.filter((gpu) => !gpu.cohort.software);
  return real.length ? real : gpus;
}

function driverOf(entry) {
  return [entry.driver, entry.driverVersion].filter(Boolean).join(" ") || "unknown";
}

function gpuName(gpu) {
  return gpu.host.gpus.length > 1 ? `${gpu.host.name}:${gpu.index}` : gpu.host.name;
}

function countText(count) {
  return count.toLocaleString("en");
}

// A value at `path`, where null stands for one that is absent.
function spelled(path, value) {
  if (value == null) return "absent";
  if (typeof value === "object" || typeof value === "string") return valueText(value);
  if (path.endsWith("Bytes")) return bytesText(value);
  if (path.endsWith("BytesPerSecond")) return `${bytesText(value)}/s`;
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
