// Renderers for the audit of a fleet. So that it stays small, its document says each thing once, and refers
// to it by its number in a list. docs/fleet-reference.md describes the public JSON, which spells everything
// out.
//
//   hosts       as the public `machines`
//   devices     {host: number, index, cohort: number, vramBytes, isGpu if false, results: [numbers],
//               capabilities: number}
//   findings, accepted, resolved   a cause each: {kind, severity, message, model, state, reason, until,
//               fails, headline, hostList, hostCount, facts: [{path, value, expected, detail, relation,
//               varies, detailVaries, places}]}
//   a place     {host: number, or the name of one without a report, deviceIndex, uuid, pciAddress}, and its
//               value, expected and detail where they are not its fact's
//   results     {profile, verdict, unmet: [numbers]}
//   unmet       as `check` has them
//   drift       as in the public JSON, but a group has `devices: [numbers]`. Beside it are driftSeverity and
//               driftFails
//   catalogue   for the page, JSON values whose parts are the numbers of earlier ones: a scalar as it is,
//               ["[", item…], ["{", keys, value…], or ["~", object, place, value, place, value…] for an
//               earlier object with other values in some places. fleet/audit/answers.h says what they hold
//   units       for the page, the bytes in each unit that --require takes
//   The rest is as in the public JSON.
#pragma once

#include "printer.h"

// The first few of each list.
void render_fleet_summary(Printer *printer, Json *audit);
void render_fleet_text(Printer *printer, Json *audit);
void render_fleet_json(Printer *printer, Json *audit);
void render_fleet_page(Printer *printer, Json *audit);
void render_fleet_junit(Printer *printer, Json *audit);
void render_fleet_metrics(Printer *printer, Json *audit);
// The hosts that fail, one a line.
void render_fleet_hosts(Printer *printer, Json *audit);
