// What opens under a capability's row, and the requirements.
/* global element, table, referenceLink, breakable, valueText, survey, notes, unit, percentText, countText, segmentName,
   segmentsBy, shareCell, wordText, histogram, reachText, REACH_PERCENTS */
/* exported topicDetails, requirementsSection, dimensions */
"use strict";

const dimensions = [...new Set(survey.segments.map((segment) => segment.by))].filter((by) => by !== null);

function panel(heading, contents, isWide) {
  return element(isWide ? "section.panel.wide" : "section.panel", element("h3", heading), contents);
}

// A bar for each platform, vendor or group, and for a limit what its devices reach.
function breakdown(by, countsOf, topic) {
  const hasReach = Boolean(topic && topic.reach);
  const headings = ["", `${unit}s`, topic ? "have it" : "pass", "unknown"];
  if (hasReach) headings.push(...REACH_PERCENTS.map((percent) => `${percent}% reach`));
  const rows = segmentsBy(by).map((segment) => [
    segmentName(segment), countText(segment.population), shareCell(countsOf(segment)),
    percentText(countsOf(segment)[2], segment.population),
    ...(hasReach ? REACH_PERCENTS.map((_, place) => reachText(topic, segment, place)) : []),
  ]);
  return panel(`By ${by}`, element("div.figures", table(headings, rows)), hasReach);
}

function plainName(name, prefix) {
  return String(name).replace(prefix, "").replace(/_BIT(?=_|$)/, "").replaceAll("_", " ").toLowerCase();
}

function arrivals(topic) {
  const rows = topic.since.map(([place, version, wasLacking, onAllModels = version]) => {
    const { platform, vendor, driver } = survey.drivers[place];
    return [segmentName({ by: "platform", key: platform }), valueText(vendor),
      driver === null ? element("span.muted", "not named") : plainName(driver, "VK_DRIVER_ID_"),
      [element("code", wordText(topic, version)), !wasLacking && element("span.muted", " or earlier")],
      element("code", wordText(topic, onAllModels))];
  });
  const headings = ["platform", "vendor", "driver", "since", "on all models"];
  return panel("First driver version with it", element("div.arrivals", table(headings, rows)), true);
}

// A row for each flag, and a column for each tiling and for buffers.
function formatFlags(topic, segment) {
  const uses = [...new Set(topic.bins.map(([use]) => use))];
  const unknown = topic.counts[segment.index][2];
  const cell = (use, flag) => {
    const count = topic.inBins[segment.index][topic.bins.findIndex((bin) => bin[0] === use && bin[1] === flag)] || 0;
    return shareCell([count, segment.population - count - unknown, unknown]);
  };
  const rows = [...new Set(topic.bins.map(([, flag]) => flag))].map((flag) =>
    [plainName(survey.words[flag], "VK_FORMAT_FEATURE_"), ...uses.map((use) => cell(use, flag))]);
  return table(["", ...uses.map((use) => survey.words[use].replace(/(Tiling)?Features/, ""))], rows);
}

function topicDetails(topic, segment) {
  const steps = topic.path.split(".");
  const source = topic.kind === "condition" ? null : steps.map((step, index) => [index ? "." : "", referenceLink(step)]);
  const among = segment.by === null ? "" : `: ${segmentName(segment)}`;
  return element("div.details", source && element("p.mono.muted.wide", source),
    topic.bins && (topic.kind === "format" ? panel(`Uses${among}`, formatFlags(topic, segment), true)
      : panel(`Values${among}`, histogram(topic, segment), true)),
    dimensions.map((by) => breakdown(by, (each) => topic.counts[each.index], topic)),
    topic.since && topic.since.length > 0 && arrivals(topic));
}

function requirementsSection(segment) {
  const countsOf = ({ requirements }) => [requirements.pass, requirements.fail, requirements.unknown];
  const { pass, fail, unknown, profiles, blockers } = segment.requirements;
  const share = (count) => percentText(count, segment.population);
  const rows = blockers.map((blocker, index) => [
    share(blocker.alone), share(blocker.blocks), share(blocker.unknown),
    element("code", breakable(notes.blockers[segment.index][index]))]);
  const nameOf = ({ name }) => (name === "--require" ? survey.require.join("; ") : name);
  const eachProfile = profiles.map((profile) => nameOf(profile) + (profiles.length > 1 ? `: ${share(profile.pass)}` : ""));
  return element("section.requirements", element("h2", "Requirements"), element("div.card.details",
    element("div.wide", element("p.verdict", element("strong", share(pass)),
      ` pass, ${share(fail)} fail, and for ${share(unknown)} the report does not say`),
      element("p.mono.muted", eachProfile.join(" · "))),
    dimensions.map((by) => breakdown(by, countsOf)),
    rows.length > 0 && panel("What dropping each one would gain",
      element("div.blockers", table(["gains", "fail it", "unknown", "requirement"], rows)), true)));
}
