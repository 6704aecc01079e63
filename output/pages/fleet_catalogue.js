// Unpacks the catalogue of capabilities (see fleet_output.h). It knows no rule of Vulkan or of reports: what a
// device has, lacks or may have was settled when the page was written.
/* global audit */
/* exported containerAt, valueAt, follow, readValues */
"use strict";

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

// The device's values under a path: none if it lacks it, and null if that is unknown. A struct that is there has
// no unsupported members, only unrecorded ones.
function readValues(device, keys) {
  const found = follow(device, keys);
  const known = [...new Set(found)].map(valueAt).filter((value) => value !== null);
  if (known.length) return known;
  return found.length || (keys[0] !== "queueFamilies" && follow(device, keys.slice(0, 2)).length) ? null : [];
}
