// Cohorts side by side.
/* global audit, element, badge, table, plural, lazyDetails, valueText, driverOf, spelled, pathLabel, growingList, section,
   countText, hostsButton, containerAt, follow, readValues */
/* exported cohortsSection */
"use strict";

function usualDevice(cohort) {
  const counts = new Map();
  cohort.devices.forEach(({ capabilities }) => counts.set(capabilities, (counts.get(capabilities) || 0) + 1));
  return [...counts].reduce((best, other) => (other[1] > best[1] ? other : best))[0];
}

// Adds to `paths` those under `keys` at which the values, given by number, are not all the same.
function findDifferences(numbers, keys, paths) {
  if (numbers.every((number) => number === numbers[0])) return;
  const objects = numbers.map(containerAt);
  const names = new Set(objects.flatMap((object) => (object && object.keys) || []));
  if (!names.size) paths.set(keys.join("."), keys);
  for (const name of names) {
    findDifferences(objects.map((object) => (object && object.keys ? object.items[object.places.get(name)] : undefined)), [...keys, name], paths);
  }
}

// Of lists, only the items that not all of them have.
function comparedTexts(path, readings) {
  const values = readings.map((reading) => reading && reading[0]);
  const lists = values.filter(Array.isArray);
  const isShared = (item) => typeof item === "string" && lists.length > 1 && lists.every((list) => list.includes(item));
  return values.map((value) => {
    if (value === null) return null;
    if (value === undefined || value === false || (Array.isArray(value) && !value.length)) return "no";
    if (!Array.isArray(value)) return value === true ? "yes" : spelled(path, value);
    const own = value.filter((item) => !isShared(item));
    return own.length < value.length ? ["…", ...own].join(", ") : valueText(value);
  });
}

function comparison(cohorts) {
  if (cohorts.length < 2) return element("p.muted", "Tick two or more cohorts to set them side by side.");
  const devices = cohorts.map(usualDevice);
  const headings = ["", ...cohorts.map((cohort) => [element("div.strong", cohort.name || "unknown"), driverOf(cohort)])];
  const cell = (text) => element(`td.mono.${text === null ? "muted" : { no: "bad", yes: "good" }[text] || ""}`, text === null ? "unknown" : text);
  const groups = ["extensions", "features", "properties", "formats"].map((name) => {
    const paths = new Map();
    findDifferences(devices.map((device) => follow(device, [name])[0]), [name], paths);
    const rows = [...paths].map(([path, keys]) => [path, comparedTexts(path, devices.map((device) => readValues(device, keys)))])
      .filter(([, texts]) => new Set(texts.filter((text) => text !== null)).size > 1);
    return { name, rows };
  }).filter((group) => group.rows.length);
  const row = ([path, texts]) => element("tr", element("td", pathLabel(path.slice(path.indexOf(".") + 1))), texts.map(cell));
  if (!groups.length) return element("p.muted", "Their extensions, features, properties and formats show no difference.");
  return element("div.card.flush.comparison", groups.map(({ name, rows }, index) => lazyDetails(
    [element("b", name), element("span.muted", ` ${plural(rows.length, "difference")}`)],
    () => growingList(table(headings, []), rows, row, 10, "row"), index === 0)));
}

function splitText(split) {
  const choices = split.values.map(({ value, devices }) => `${spelled(split.path, value)} (${countText(devices)})`);
  return element("div.mono.muted", `${split.path.split(".").pop()}: ${choices.join(", ")}`);
}

function cohortsSection() {
  // At first the largest cohort, and its model on another driver, or else the next largest.
  const [largest, ...others] = audit.cohorts.filter((cohort) => !cohort.software);
  const chosen = new Set([largest, others.find((cohort) => cohort.name === largest.name) || others[0]]);
  const compared = element("div");
  const compare = () => compared.replaceChildren(comparison(audit.cohorts.filter((cohort) => chosen.has(cohort))));
  const row = (cohort) => {
    const label = `${cohort.name} on ${driverOf(cohort)}`;
    const tick = element("input", {
      type: "checkbox", checked: chosen.has(cohort),
      onchange: () => {
        if (!chosen.delete(cohort)) chosen.add(cohort);
        compare();
      },
    });
    return element("tr", [element("label", tick, " ", cohort.name || "unknown"), `${driverOf(cohort)} ${cohort.driverRelease || ""}`, cohort.apiVersion, countText(cohort.devices.length),
      hostsButton(countText(cohort.hosts), label, () => cohort.devices.map((gpu) => gpu.host)),
      cohort.split && lazyDetails(badge("split", "warning"), () => cohort.splitOn.map(splitText)),
    ].map((cell) => element("td", [cell])));
  };
  compare();
  return section("cohorts", "Cohorts side by side", element("div.card.flush",
    growingList(table(["Model", "Driver", "Vulkan", "Devices", "Hosts", ""], []), audit.cohorts, row, 10, "cohort")), compared);
}
