// Reads the catalogue of capabilities (see fleet_output.h), for the search and the comparison of cohorts.
/* global audit, element, badge, table, plural, searchBox, lazyDetails, valueText, realGpus, driverOf, gpuName, spelled,
   pathLabel, stackedBar, growingList, section, countText, hostsButton */
/* exported searchSection, cohortsSection */
"use strict";

const SEARCHED_SECTIONS = ["extensions", "features", "properties", "queueFamilies", "formats"];
const MOST_MATCHES = 8;
const containers = new Map();
const keyPlaces = new Map();

// { keys, places, items } for an object, { items } for an array, and null for anything else.
function containerAt(number) {
  const entry = audit.catalogue[number];
  if (!Array.isArray(entry)) return null;
  // A patch may rest on thousands of others, too many to recurse through.
  const pending = [];
  for (let next = number; !containers.has(next); next = audit.catalogue[next][1]) {
    pending.push(next);
    if (audit.catalogue[next][0] !== "~") break;
  }
  pending.reverse().forEach((next) => containers.set(next, decode(audit.catalogue[next])));
  return containers.get(number);
}

function decode([kind, ...numbers]) {
  if (kind === "[") return { items: numbers };
  const first = numbers.shift();
  if (kind === "{") {
    const keys = valueAt(first);
    if (!keyPlaces.has(first)) keyPlaces.set(first, new Map(keys.map((key, place) => [key, place])));
    return { keys, places: keyPlaces.get(first), items: numbers };
  }
  const { keys, places, items } = containers.get(first);
  const patched = items.slice();
  for (let index = 0; index < numbers.length; index += 2) patched[numbers[index]] = numbers[index + 1];
  return { keys, places, items: patched };
}

function valueAt(number) {
  const container = containerAt(number);
  if (!container) return audit.catalogue[number];
  const values = container.items.map(valueAt);
  return container.keys ? Object.fromEntries(container.keys.map((key, place) => [key, values[place]])) : values;
}

// The numbers of the values under a path, through every item of a list of objects. A null stands for all under it.
function follow(number, keys, depth = 0) {
  if (number === undefined) return [];
  if (depth === keys.length || audit.catalogue[number] === null) return [number];
  const container = containerAt(number) || { items: [] };
  if (!container.keys) return container.items.flatMap((item) => follow(item, keys, depth));
  return follow(container.items[container.places.get(keys[depth])], keys, depth + 1);
}

function firstValue(device, ...keys) {
  return valueAt(follow(device, keys)[0]);
}

function twinOf([sectionName, struct, member]) {
  const twins = audit.structs[struct] && audit.structs[struct].twins;
  return twins && Array.isArray(twins[member]) ? [sectionName, ...twins[member]] : null;
}

function mayHave(device, source) {
  const version = /^VK_VERSION_(\d+)_(\d+)$/.exec(source);
  if (version) return !(parseFloat(firstValue(device, "summary", "apiVersion")) < Number(`${version[1]}.${version[2]}`));
  return follow(device, ["extensions", source]).length > 0 ||
    follow(device, ["source", "loses", "extensions"]).some((lost) => (valueAt(lost) || []).includes(source));
}

// Whether the report's silence proves nothing. Only another tool's report leaves out what a device has.
function isUnrecorded(device, [sectionName, name]) {
  if (firstValue(device, "source", "format") === "capsdump") return false;
  if (sectionName === "extensions") return mayHave(device, name);
  const { providers = [] } = audit.structs[name] || {};
  return !providers.length || providers.some((source) => mayHave(device, source));
}

// The device's values under a path: none if it lacks it, and null if that is unknown.
function readValues(device, keys) {
  const twin = twinOf(keys);
  const found = [...follow(device, keys), ...(twin ? follow(device, twin) : [])];
  const known = [...new Set(found)].map(valueAt).filter((value) => value !== null);
  if (known.length) return known;
  return found.length || isUnrecorded(device, keys) || (twin && isUnrecorded(device, twin)) ? null : [];
}

// A promoted member goes by its single struct.
function canonical(keys) {
  return (/^VkPhysicalDeviceVulkan1/.test(keys[1]) && twinOf(keys)) || keys;
}

// What can be asked for: every path, and every name in a list or in a queue family, such as a TOSA profile.
function listSubjects() {
  const subjects = new Map([["vramBytes", { path: "summary.vramBytes", name: "vrambytes", ofGpu: (gpu) => gpu.vramBytes }]]);
  const add = (given, item) => {
    const keys = canonical(given);
    const path = keys.join(".");
    subjects.set(`${path} ${item}`, { keys, path, item, name: (item || keys[keys.length - 1]).toLowerCase() });
  };
  const visit = (number, place) => {
    if (place.seen.has(number)) return;
    const { keys } = place;
    const container = containerAt(number);
    const isFormat = keys[0] === "formats" && keys.length === 2;
    if (container) place.seen.add(number);
    if (container && container.keys && !isFormat) {
      container.keys.forEach((key, index) => {
        if (!place.inner.has(key)) place.inner.set(key, newPlace([...keys, key]));
        visit(container.items[index], place.inner.get(key));
      });
    } else if (container && !isFormat && containerAt(container.items[0])) {
      container.items.forEach((item) => visit(item, place));
    } else if (keys.length > 1) {
      if (!place.isListed) add(keys);
      place.isListed = true;
      const names = isFormat || !(container || keys[0] === "queueFamilies") ? [] : [valueAt(number)].flat();
      names.filter((name) => typeof name === "string").forEach((name) => add(keys, name));
    }
  };
  const newPlace = (keys) => ({ keys, seen: new Set(), inner: new Map() });
  for (const name of SEARCHED_SECTIONS) {
    const place = newPlace([name]);
    audit.gpus.forEach((gpu) => follow(gpu.capabilities, [name]).forEach((number) => visit(number, place)));
  }
  return [...subjects.values()];
}

const COMPARISONS = {
  ">=": (value, bound) => value >= bound, "<=": (value, bound) => value <= bound, "=": (value, bound) => value === bound,
  ">": (value, bound) => value > bound, "<": (value, bound) => value < bound,
};

// Words, and perhaps a comparison such as ">= 16GiB".
function parseQuestion(text) {
  const [, name, operator, digits, unit] = /^(.*?)(?:([<>]=?|=)\s*(-?[\d.]+)?\s*(?:([KMGT])i?B?)?)?\s*$/is.exec(text);
  const bound = Number(digits) * 1024 ** (unit ? "KMGT".indexOf(unit.toUpperCase()) + 1 : 0);
  const test = digits && ((value) => COMPARISONS[operator](Number(value), bound));
  return { words: name.toLowerCase().split(/\s+/).filter(Boolean), test, condition: test && text.slice(name.length).trim() };
}

function matchingSubjects(subjects, words) {
  const rank = (subject) => (subject.name === words.join("") ? 0 : words.every((word) => subject.name.includes(word)) ? 1 : 2);
  return subjects.filter((subject) => words.every((word) => `${subject.path} ${subject.name}`.toLowerCase().includes(word)))
    .sort((first, second) => rank(first) - rank(second) || first.name.length - second.name.length);
}

// False, zero and an empty list are not having it, and neither is a format without any feature.
function isSomething(value) {
  return typeof value === "object" ? Object.values(value || {}).some(isSomething) : Boolean(value);
}

function judge(subject, values, test) {
  if (!values) return { side: "unknown", text: "not in the report" };
  const isMet = subject.item ? (value) => [value].flat().includes(subject.item) : test || isSomething;
  const side = values.some(isMet) ? "have" : "lack";
  const isPlain = values.length && !subject.item && subject.path.split(".")[0] !== "formats";
  return { side, text: isPlain ? values.map((value) => spelled(subject.path, value)).join(", ") : side === "have" ? "yes" : "no" };
}

// Groups of GPUs with one cohort and one answer.
function answer(subject, gpus, test) {
  const judgements = new Map();
  const groups = new Map(audit.cohorts.map((cohort) => [cohort, new Map()]));
  for (const gpu of gpus) {
    const key = subject.ofGpu ? subject.ofGpu(gpu) : gpu.capabilities;
    if (!judgements.has(key)) judgements.set(key, judge(subject, subject.ofGpu ? key && [key] : readValues(key, subject.keys), test));
    const { side, text } = judgements.get(key);
    const ofCohort = groups.get(gpu.cohort);
    if (!ofCohort.has(side + text)) ofCohort.set(side + text, { side, text, cohort: gpu.cohort, gpus: [] });
    ofCohort.get(side + text).gpus.push(gpu);
  }
  return [...groups.values()].flatMap((ofCohort) => [...ofCohort.values()]);
}

const SIDES = { lack: ["bad", "do not"], unknown: ["warning", "unknown"], have: ["good", "have it"] };

function answerCard(subject, question, gpus, isOpen) {
  const groups = answer(subject, gpus, question.test);
  const gpusOn = (side) => groups.filter((group) => group.side === side).flatMap((group) => group.gpus);
  const [lack, unknown, have] = Object.keys(SIDES).map((side) => gpusOn(side).length);
  const suffix = [subject.item, question.condition].filter(Boolean).join(" ");
  const hostsOf = (list, text, side) =>
    hostsButton(text, `${SIDES[side][1]}: ${subject.path.split(".").pop()} ${suffix}`, () => list.map((gpu) => gpu.host));
  const row = (group) => element("tr", [badge(SIDES[group.side][1], SIDES[group.side][0]), element("span.mono", group.text),
    group.cohort.name, driverOf(group.cohort),
    hostsOf(group.gpus, group.gpus.length > 3 ? plural(group.gpus.length, "GPU") : group.gpus.map(gpuName).join(", "), group.side),
  ].map((cell) => element("td", [cell])));
  const ordered = Object.keys(SIDES).flatMap((side) => groups.filter((group) => group.side === side));
  const summary = element("span.answer", element("span", pathLabel(subject.path), suffix && element("b.mono", ` ${suffix}`)),
    stackedBar([[have, "good"], [unknown, "warning"], [lack, "bad"]], gpus.length),
    element("span.tally", element("b", `${countText(have)} of ${plural(gpus.length, "GPU")}`),
      lack > 0 && element("span.bad", ` · ${countText(lack)} do not`), unknown > 0 && element("span.warning", ` · ${countText(unknown)} unknown`)));
  return lazyDetails(summary, () => [growingList(table(["", "Value", "Model", "Driver", "Where"], []), ordered, row, 10, "row"),
    lack > 0 && element("p", hostsOf(gpusOn("lack"), "Show all hosts with a GPU that does not", "lack"))], isOpen);
}

function searchSection() {
  const results = element("div.card.flush.answers", { hidden: true, "aria-live": "polite" });
  const gpus = realGpus(audit.gpus);
  let subjects = null;
  const search = (text) => {
    const question = parseQuestion(text);
    results.hidden = !question.words.length;
    if (results.hidden) return;
    subjects = subjects || listSubjects();
    const matches = matchingSubjects(subjects, question.words);
    const note = !matches.length ? "No GPU in this fleet has an extension, feature, limit or format of that name."
      : matches.length > MOST_MATCHES && `${countText(matches.length - MOST_MATCHES)} more names match.`;
    results.replaceChildren(element("div",
      matches.slice(0, MOST_MATCHES).map((subject, index) => answerCard(subject, question, gpus, index === 0)),
      note && element("p.muted.remark", note)));
  };
  const box = searchBox("An extension, feature, limit, format or flag", search);
  const example = (text) => element("button.chip", { onclick: () => search((box.value = text)) }, text);
  return section("search", "How many of my GPUs have…",
    element("div.controls", box, ["rayQuery", "cooperative matrix", "vramBytes>=16GiB"].map(example)), results);
}

function usualDevice(cohort) {
  const counts = new Map();
  cohort.gpus.forEach(({ capabilities }) => counts.set(capabilities, (counts.get(capabilities) || 0) + 1));
  return [...counts].reduce((best, other) => (other[1] > best[1] ? other : best))[0];
}

// Adds to `paths` those under `keys` at which the values, given by number, are not all the same.
function findDifferences(numbers, keys, paths) {
  if (numbers.every((number) => number === numbers[0])) return;
  const objects = numbers.map(containerAt);
  const names = new Set(objects.flatMap((object) => (object && object.keys) || []));
  if (!names.size) paths.set(canonical(keys).join("."), canonical(keys));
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
    return element("tr", [element("label", tick, " ", cohort.name || "unknown"), driverOf(cohort), cohort.apiVersion, countText(cohort.devices),
      hostsButton(countText(cohort.hosts), label, () => cohort.gpus.map((gpu) => gpu.host)),
      cohort.split && lazyDetails(badge("split", "warning"), () => cohort.splitOn.map(splitText)),
    ].map((cell) => element("td", [cell])));
  };
  compare();
  return section("cohorts", "Cohorts side by side", element("div.card.flush",
    growingList(table(["Model", "Driver", "Vulkan", "Devices", "Hosts", ""], []), audit.cohorts, row, 10, "cohort")), compared);
}
