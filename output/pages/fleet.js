// The fleet page: what is wrong, what is there, who passes, and what changed.
/* global audit, element, badge, table, masthead, plural, lazyDetails, realGpus, driverOf, gpuName, pathLabel,
   stackedBar, growingList, section, countText, hostsSection, hostsButton, searchSection, cohortsSection,
   readDocument, tableRow, someNames, valueCell, findingsSection, policySection */
"use strict";

const sumOf = (items, countOf) => items.reduce((sum, item) => sum + countOf(item), 0);

// Counted from when the page is read, which may be long after it was written.
function ageText(date) {
  const minutes = Math.max(Date.now() - Date.parse(date), 0) / 60000;
  const units = [["year", 525600], ["month", 43200], ["day", 1440], ["hour", 60], ["minute", 1]];
  const [name, size] = units.find(([, length]) => minutes >= length * 2) || units.pop();
  return plural(Math.floor(minutes / size), name);
}

function verdictNotice() {
  const [verdict, ...reasons] = readDocument("notes").verdict.split(", ");
  const ages = audit.newestReport && [...new Set([audit.newestReport, audit.oldestReport].map(ageText))].join(" to ");
  const tone = audit.verdict === "fail" ? "bad" : audit.verdict === "pass" && !audit.stale ? "good" : "warning";
  return element(`p.notice.fleet-verdict.${tone}`, element("strong", verdict), reasons.join(", "), ". ",
    element(audit.stale ? "b" : "span.muted",
      ages ? `${audit.stale ? "Out of date: the" : "The"} reports are ${ages} old.` : "The reports' age is unknown."));
}

function tiles() {
  const tile = (id, count, label, tone = "") =>
    element("a.card.tile", { href: `#${id}` }, element(`b.${tone}`, countText(count)), element("span.muted", label));
  const affected = audit.hosts.filter((host) => host.findings.length).length;
  const passing = audit.hosts.filter((host) => host.verdict === "pass").length;
  const models = new Set(audit.devices.filter((device) => device.isGpu !== false).map((gpu) => gpu.cohort.name));
  return element("div.tiles",
    tile("findings", affected, affected === 1 ? "host with findings" : "hosts with findings", affected ? "bad" : "good"),
    tile("hosts", audit.hosts.length, "hosts"),
    tile("inventory", sumOf(audit.hosts, (host) => host.gpus), `GPUs of ${plural(models.size, "model")}`),
    audit.compliance && tile("requirements", passing, "hosts pass", passing < audit.hosts.length ? "warning" : "good"),
    audit.drift && tile("drift", new Set(audit.drift.groups.flatMap((group) => group.devices)).size, "GPUs changed"),
    audit.skipped.length > 0 && tile("files", audit.skipped.length, "files skipped", "warning"));
}

// `nameOf` takes an entry of the inventory, and a cohort likewise.
function chart(title, entries, nameOf) {
  const bar = (entry) => {
    const name = nameOf(entry) || "unknown";
    const findHosts = () => audit.devices.filter((gpu) => nameOf(gpu.cohort) === nameOf(entry)).map((gpu) => gpu.host);
    return element("div.chart-row", hostsButton(name, name, findHosts), element("span", countText(entry.devices)),
      stackedBar([[entry.devices, "accent"]], entries[0].devices));
  };
  return element("div.card.chart", element("h3", title), growingList(element("div"), entries, bar, 7, "row"));
}

function inventorySection() {
  const { models, drivers, vendors, apiVersions } = audit.inventory;
  return section("inventory", "Inventory", element("div.charts",
    chart("Models", models, (entry) => entry.name), chart("Drivers", drivers, driverOf),
    chart("Vendors", vendors, (entry) => entry.vendor), chart("Vulkan versions", apiVersions, (entry) => entry.apiVersion)));
}

function profileCard(profile, index) {
  const total = audit.hosts.length;
  const row = ({ path, relation, required, hosts, unknownHosts, alone }) => {
    const isBlocked = (gpu) => audit.results[gpu.results[index]].unmet.some((number) => audit.unmet[number].path === path);
    const findHosts = () => audit.hosts.filter((host) => host.verdict !== "pass" && realGpus(host.devices).some(isBlocked));
    const counts = [hosts > 0 && plural(hosts, "host"), unknownHosts > 0 && `${countText(unknownHosts)} unknown`];
    return tableRow([pathLabel(path), /^(instance\.)?extensions\./.test(path) || required === true || relation === "to hold" ? "" : [`${relation || ""} `, valueCell(path, required)],
      stackedBar([[hosts, "bad"], [unknownHosts, "warning"]], total),
      hostsButton(counts.filter(Boolean).join(", "), `unmet: ${path.split(".").pop()}`, findHosts), countText(alone)]);
  };
  const summary = element("span.answer", element("b", profile.profile),
    stackedBar([[profile.pass, "good"], [profile.unknown, "warning"], [profile.fail, "bad"]], total),
    element("span.tally", element("b", `${countText(profile.pass)} pass`), ` · ${countText(profile.fail)} fail · ${countText(profile.unknown)} unknown`));
  const contents = () => [
    profile.blockers.length
      ? growingList(table(["Unmet requirement", "Required", "", "Holds back", "Alone"], []), profile.blockers, row, 8, "requirement")
      : element("p.muted", "No GPU is held back by a requirement."),
    profile.withoutGpu > 0 && element("p", hostsButton(plural(profile.withoutGpu, "host"), "no GPU",
      () => audit.hosts.filter((host) => !host.gpus)), " with no GPU in the report"),
  ];
  return lazyDetails(summary, contents, index === 0);
}

function driftGroup(group, index) {
  const gpus = group.devices.map((number) => audit.devices[number]);
  const count = (effect) => group.changes.filter((change) => change.effect === effect).length;
  const row = ({ effect, path, before, after, lost, gained }) => tableRow([badge(effect, { loss: "bad", gain: "good" }[effect]),
    pathLabel(path), valueCell(path, lost || before), valueCell(path, gained || after)]);
  const version = group.changes.find((change) => change.path === "summary.driverVersion");
  const summary = [element("b", plural(gpus.length, "GPU")), ` · ${someNames([...new Set(gpus.map((gpu) => gpu.cohort.name))], String)} `,
    version && element("span.muted", `driver ${version.before} → ${version.after} `),
    [["loss", "lost", "bad"], ["gain", "gained", "good"], ["neutral", "changed"]].map(([effect, word, tone]) =>
      count(effect) > 0 && [badge(`${count(effect)} ${word}`, tone), " "])];
  return lazyDetails(summary, () => [growingList(table(["", "Path", "Before", "After"], []), group.changes, row, 8, "change"),
    element("p", "On ", hostsButton(someNames(gpus, gpuName), "changed", () => gpus.map((gpu) => gpu.host)))], index === 0);
}

function driftSection(drift) {
  const deviceName = (device) => `${device.host}:${device.deviceIndex} (${device.device})`;
  const lists = [["Hosts gone", drift.hostsRemoved, String], ["Hosts new", drift.hostsAdded, String],
    ["GPUs gone", drift.devicesRemoved, deviceName], ["GPUs new", drift.devicesAdded, deviceName]].filter(([, items]) => items.length);
  const listDetails = ([title, items, nameOf]) => lazyDetails(
    [element("b", `${title}: ${countText(items.length)} `), element("span.muted", someNames(items, nameOf))],
    () => element("p", items.map(nameOf).join(", ")));
  return section("drift", "Since the baseline", lists.length || drift.groups.length
    ? element("div.card.flush", lists.map(listDetails), growingList(element("div"), drift.groups, driftGroup, 6, "group"))
    : element("p.notice.good", "Nothing has changed."));
}

function filesSection() {
  const rows = [...audit.skipped.map(({ reason }) => [badge("skipped", "warning"), reason]),
    ...audit.presumedRepaired.map((host) => [badge("presumed repaired", "accent"), `A superseded report of ${host} shows fewer GPUs`]),
    ...audit.superseded.map(({ file, by, host }) => [badge("superseded"), `${file}: the report of ${host} that counts is ${by}`]),
    ...audit.namesakes.map(({ name, hosts }) => [badge("namesakes", "accent"),
      `${countText(hosts.length)} reports go by ${name}, and count as different hosts: ${someNames(hosts, String)}`]),
    ...audit.passedOver.map((file) => [badge("passed over"), `${file} is no report`])];
  return rows.length > 0 && section("files", "Files",
    element("div.card.flush", growingList(table(["", "Why"], []), rows, tableRow, 10, "file")));
}

function drawPage() {
  const hasGpus = audit.devices.length > 0;
  const sections = [
    ["Findings", findingsSection()],
    ["Policy", audit.policy && policySection()],
    ["Inventory", hasGpus && inventorySection()],
    ["Requirements", audit.compliance && section("requirements", "Requirements", element("div.card.flush", audit.compliance.map(profileCard)))],
    ["Drift", audit.drift && driftSection(audit.drift)],
    ["Hosts", hostsSection()],
    ["Cohorts", hasGpus && cohortsSection()],
    ["Search", hasGpus && searchSection()],
    ["Files", filesSection()],
  ].filter(([, node]) => node);
  document.body.append(
    masthead("GPU fleet", [plural(audit.cohorts.length, "cohort"), audit.newestReport && `newest report ${audit.newestReport.slice(0, 16).replace("T", " ")} UTC`]),
    verdictNotice(),
    tiles(),
    element("nav.toolbar", sections.map(([title, node]) => element("a", { href: `#${node.id}` }, title))),
    element("main", sections.map(([, node]) => node)));
}

drawPage();
