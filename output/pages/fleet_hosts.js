// The table of hosts, which sorts and filters, and to which every other section can send its hosts.
/* global audit, element, badge, table, plural, bytesText, realGpus, driverOf, spelled, pathLabel, section, countText,
   TONES */
/* exported hostsSection, hostsButton, showHosts */
"use strict";

const HOSTS_PER_PAGE = 20;
const VERDICTS = { fail: "bad", unknown: "warning", pass: "good" };
const hostView = { text: "", status: "all", chosen: null, column: null, direction: 1, page: 0 };
const hostTable = element("div.card.flush");
const hostStatus = element("span.muted.host-count", { role: "status" });
const hostChoice = element("span");
const byText = new Intl.Collator("en", { numeric: true }).compare;

function verdictBadge(verdict) {
  return badge(verdict, VERDICTS[verdict]);
}

function describeHost(host) {
  const gpus = realGpus(host.devices);
  const distinct = (textOf) => [...new Set(gpus.map(textOf))].join(", ");
  host.models = distinct((gpu) => gpu.cohort.name || "unknown");
  host.drivers = distinct((gpu) => driverOf(gpu.cohort));
  host.memory = gpus.reduce((sum, gpu) => sum + Number(gpu.vramBytes || 0), 0);
  host.words = [host.name, host.models, host.drivers, host.os, host.model].join(" ").toLowerCase();
}

function findingsCell(host) {
  const [worst, ...others] = new Set(host.findings.map(({ cause }) => cause));
  if (!worst) return host.accepted.length ? badge("accepted") : "";
  return [badge(worst.kind, worst.tone), others.length > 0 && element("span.muted", ` +${others.length}`)];
}

// `key` is what the column sorts by.
const HOST_COLUMNS = [
  { title: "Host", key: (host) => host.number, cell: (host) => element("button.link", host.name) },
  { title: "Findings", key: (host) => [...Object.keys(TONES), null].indexOf(host.severity), cell: findingsCell },
  audit.compliance && { title: "Verdict", key: (host) => host.verdict, cell: (host) => verdictBadge(host.verdict) },
  { title: "GPUs", key: (host) => host.gpus, cell: (host) => host.gpus },
  { title: "Model", key: (host) => host.models, cell: (host) => host.models },
  { title: "Driver", key: (host) => host.drivers, cell: (host) => host.drivers },
  { title: "Memory", key: (host) => host.memory, cell: (host) => (host.memory ? bytesText(host.memory) : "") },
  { title: "Captured (UTC)", key: (host) => String(host.capturedAt || ""), cell: (host) => timeText(host.capturedAt) },
].filter(Boolean);

const HOST_STATUSES = {
  all: ["All hosts", () => true],
  findings: ["With findings", (host) => host.findings.length > 0],
  healthy: ["Without findings", (host) => !host.findings.length],
};
for (const verdict of audit.compliance ? Object.keys(VERDICTS) : []) {
  HOST_STATUSES[verdict] = [`Verdict: ${verdict}`, (host) => host.verdict === verdict];
}

function timeText(time) {
  return time ? element("span.nowrap", String(time).slice(0, 16).replace("T", " ")) : "";
}

function resultLine(result) {
  const paths = result.unmet.map((number) => audit.unmet[number].path.split(".").pop());
  const shown = paths.slice(0, 5).join(", ") + (paths.length > 5 ? ` and ${paths.length - 5} more` : "");
  return element("div", verdictBadge(result.verdict), ` ${result.profile} `, element("span.muted.mono", shown));
}

function hostDetails(host) {
  const gpuRow = (gpu) => [gpu.index, gpu.cohort.name, driverOf(gpu.cohort), gpu.vramBytes ? bytesText(gpu.vramBytes) : "",
    (gpu.results || []).map((number) => resultLine(audit.results[number]))];
  const findingLine = ({ cause, fact, place }) => {
    const { path, value, detail, deviceIndex, pciAddress, uuid } = { ...fact, ...place };
    const where = [deviceIndex !== undefined && `device ${deviceIndex}`, pciAddress, uuid, detail, cause.reason && `accepted: ${cause.reason}`];
    return element("p", badge(cause.kind, cause.tone), " ", pathLabel(path), ` ${spelled(path, value)} `,
      element("span.muted", where.filter(Boolean).join(" · ")));
  };
  return [
    element("p.muted", [host.model, host.os, host.file].filter(Boolean).join(" · ")),
    [...host.findings, ...host.accepted].slice(0, 50).map(findingLine),
    host.devices.length > 0 && table(["Device", "Model", "Driver", "Memory", ""], host.devices.map(gpuRow)),
  ];
}

function hostRow(host, isOpen) {
  const row = element("tr.host", HOST_COLUMNS.map((column) => element("td", [column.cell(host)])));
  const details = element("tr.details", { hidden: true }, element("td", { colspan: HOST_COLUMNS.length }));
  const toggle = () => {
    details.hidden = !details.hidden;
    details.firstChild.replaceChildren(details.hidden ? "" : element("div", hostDetails(host)));
    row.querySelector("button").setAttribute("aria-expanded", !details.hidden);
  };
  row.addEventListener("click", toggle);
  if (isOpen) toggle();
  return [row, details];
}

function matchingHosts() {
  const words = hostView.text.toLowerCase().split(/\s+/).filter(Boolean);
  const hosts = (hostView.chosen ? hostView.chosen.hosts : audit.hosts)
    .filter((host) => HOST_STATUSES[hostView.status][1](host) && words.every((word) => host.words.includes(word)));
  const { key } = hostView.column;
  const compare = (first, second) => (typeof first === "string" ? byText(first, second) : first - second);
  return hosts.sort((first, second) => hostView.direction * compare(key(first), key(second)) || first.number - second.number);
}

function sortHeading(column) {
  const isSorted = hostView.column === column;
  const order = hostView.direction > 0 ? "ascending" : "descending";
  const sort = () => {
    updateHosts({ column, direction: isSorted ? -hostView.direction : 1 });
    hostTable.querySelector("[aria-sort] button").focus();
  };
  return element("th", { scope: "col", "aria-sort": isSorted && order }, element("button.link", { onclick: sort }, column.title));
}

function pager(count) {
  const pages = Math.ceil(count / HOSTS_PER_PAGE);
  const step = (label, page) => element("button", { disabled: page < 0 || page >= pages, onclick: () => updateHosts({ page }) }, label);
  return pages > 1 && element("div.pager", step("Previous", hostView.page - 1),
    element("span.muted", `Page ${countText(hostView.page + 1)} of ${countText(pages)}`), step("Next", hostView.page + 1));
}

function updateHosts(changes) {
  Object.assign(hostView, { page: 0 }, changes);
  const hosts = matchingHosts();
  const page = hosts.slice(hostView.page * HOSTS_PER_PAGE, (hostView.page + 1) * HOSTS_PER_PAGE);
  hostStatus.textContent = `${countText(hosts.length)} of ${plural(audit.hosts.length, "host")}`;
  hostChoice.replaceChildren(!hostView.chosen ? "" : element("button.chip",
    { title: "Remove this filter", onclick: () => updateHosts({ chosen: null }) }, `${hostView.chosen.label} ×`));
  hostTable.replaceChildren(element("div", element("div.scrolls", element("table",
    element("thead", element("tr", HOST_COLUMNS.map(sortHeading))),
    element("tbody", page.map((host) => hostRow(host, hosts.length === 1))))), pager(hosts.length)));
}

// Narrows the table to these hosts, under a `label`.
function showHosts(label, hosts) {
  const holder = document.getElementById("hosts");
  holder.querySelector("form").reset();
  updateHosts({ text: "", status: "all", chosen: { label, hosts: [...new Set(hosts)] } });
  holder.scrollIntoView();
}

function hostsButton(text, label, findHosts) {
  return element("button.link", { onclick: () => showHosts(label, findHosts()) }, [text]);
}

function hostsSection() {
  audit.hosts.forEach(describeHost);
  updateHosts({ column: HOST_COLUMNS[1] });
  const label = "Filter by host, model, driver or system";
  const filter = element("input", {
    type: "search", placeholder: label, "aria-label": label, oninput: () => updateHosts({ text: filter.value }),
  });
  const status = element("select", { "aria-label": "Status", onchange: () => updateHosts({ status: status.value }) },
    Object.entries(HOST_STATUSES).map(([value, [title]]) => element("option", { value }, title)));
  return section("hosts", "Hosts",
    element("form.controls", { onsubmit: (event) => event.preventDefault() }, filter, status, hostChoice, hostStatus), hostTable);
}
