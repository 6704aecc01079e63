// "How many of my GPUs have…", answered from the catalogue.
/* global audit, element, badge, table, plural, searchBox, lazyDetails, realGpus, driverOf, gpuName, spelled, pathLabel,
   stackedBar, growingList, section, countText, hostsButton, containerAt, valueAt, follow, readValues */
/* exported searchSection */
"use strict";

const SEARCHED_SECTIONS = ["extensions", "features", "properties", "queueFamilies", "formats"];
const MOST_MATCHES = 8;

const isNumber = (value) => typeof value === "number" || typeof value === "bigint";

// The search compares plain amounts only. Names, flags and packed versions have rules that it leaves to --require.
function isAmount(keys, value) {
  return isNumber([value].flat()[0]) && !["apiVersion", "driverVersion"].includes(keys[keys.length - 1]);
}

// What can be asked for: every path, and every name in a list or in a queue family, such as a TOSA profile.
function listSubjects() {
  const subjects = new Map([["vramBytes", { path: "summary.vramBytes", name: "vrambytes", isAmount: true, ofGpu: (gpu) => gpu.vramBytes }]]);
  const add = (keys, item, isAmount) => {
    const path = keys.join(".");
    subjects.set(`${path} ${item}`, { keys, path, item, isAmount, name: (item || keys[keys.length - 1]).toLowerCase() });
  };
  const visit = (number, place) => {
    if (place.seen.has(number) || audit.catalogue[number] === null) return;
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
      if (!place.isListed) add(keys, undefined, isAmount(keys, valueAt(number)));
      place.isListed = true;
      const names = isFormat || !(container || keys[0] === "queueFamilies") ? [] : [valueAt(number)].flat();
      names.filter((name) => typeof name === "string").forEach((name) => add(keys, name));
    }
  };
  const newPlace = (keys) => ({ keys, seen: new Set(), inner: new Map() });
  for (const name of SEARCHED_SECTIONS) {
    const place = newPlace([name]);
    audit.devices.forEach((gpu) => follow(gpu.capabilities, [name]).forEach((number) => visit(number, place)));
  }
  return [...subjects.values()];
}

const ACCEPTED_ORDERS = { ">=": [0, 1], "<=": [-1, 0], "=": [0], ">": [1], "<": [-1] };
const orderOf = (value, bound) => (value < bound ? -1 : value > bound ? 1 : 0);

// A rounded number lies somewhere in its range, so it may leave the answer open. Every number of a list must pass.
function compare(value, { operator, bound }, rounded) {
  if (Array.isArray(value)) {
    const sides = value.map((item) => compare(item, { operator, bound }, rounded));
    return ["lack", "unknown"].find((side) => sides.includes(side)) || "have";
  }
  if (!isNumber(value)) return "unknown";
  const isSameFloat = !Number.isInteger(Number(value)) && Math.fround(value) === Math.fround(Number(bound));
  const [, low, high] = rounded.find(([number]) => number === value) || [value, value, value];
  const orders = isSameFloat || !orderOf(value, bound) ? [0]
    : [-1, 0, 1].filter((order) => order >= orderOf(low, bound) && order <= orderOf(high, bound));
  const accepted = orders.filter((order) => ACCEPTED_ORDERS[operator].includes(order));
  return accepted.length === orders.length ? "have" : accepted.length ? "unknown" : "lack";
}

// Words, and perhaps a comparison such as ">= 16GiB", in the units of --require.
function parseQuestion(text) {
  const [, name, operator, amount] = /^(.*?)\s*(?:([<>]=?|=)\s*(.*?))?\s*$/s.exec(text);
  const [, digits, unit] = /^(-?\d+(?:\.\d+)?)\s*([a-z]*)$/i.exec(amount || "") || [];
  const [, size] = Object.entries(audit.units).find(([known]) => known.toLowerCase() === (unit || "B").toLowerCase()) || [];
  const bound = /^-?\d+$/.test(digits) && size ? BigInt(digits) * BigInt(size) : digits * size;
  const test = digits && size && { operator, bound };
  return { words: name.toLowerCase().split(/\s+/).filter(Boolean), test, condition: test && text.slice(name.length).trim(), isUnclear: amount && !test };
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

function judge(subject, values, test, rounded) {
  if (!values) return { side: "unknown", text: "not in the report" };
  const isMet = subject.item ? (value) => [value].flat().includes(subject.item) : isSomething;
  const sides = values.map((value) => (test ? compare(value, test, rounded) : isMet(value) ? "have" : "lack"));
  const side = ["have", "unknown"].find((best) => sides.includes(best)) || "lack";
  const isPlain = values.length && !subject.item && subject.path.split(".")[0] !== "formats";
  return { side, text: isPlain ? values.map((value) => spelled(subject.path, value)).join(", ") : side === "have" ? "yes" : "no" };
}

// Groups of GPUs with one cohort and one answer.
function answer(subject, gpus, test) {
  const judgements = new Map();
  const groups = new Map(audit.cohorts.map((cohort) => [cohort, new Map()]));
  for (const gpu of gpus) {
    const key = subject.ofGpu ? subject.ofGpu(gpu) : gpu.capabilities;
    if (!judgements.has(key)) {
      judgements.set(key, subject.ofGpu ? judge(subject, key === null ? null : [key], test, [])
        : judge(subject, readValues(key, subject.keys), test, test && valueAt(follow(key, ["rounded"])[0])));
    }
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
  const gpus = realGpus(audit.devices);
  let subjects = null;
  const search = (text) => {
    const question = parseQuestion(text);
    results.hidden = !question.words.length;
    if (results.hidden) return;
    subjects = subjects || listSubjects();
    const named = matchingSubjects(subjects, question.words);
    const isUnclear = question.isUnclear || (question.test && named.length > 0 && !named[0].isAmount);
    const matches = isUnclear ? [] : named.filter((subject) => !question.test || subject.isAmount);
    const note = isUnclear ? `This search compares an amount with a number, alone or in ${Object.keys(audit.units).join(", ")}. For more, use --require.`
      : !matches.length ? "No GPU in this fleet has an extension, feature, limit or format of that name."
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
