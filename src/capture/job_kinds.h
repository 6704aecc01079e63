// The kinds of job that a capture runs, each with the environment that makes the loader do its part.
#pragma once

#include "capture/evidence.h"

Manifests loadable_drivers(const Evidence *evidence);

// Sees what programs see.
Job *job_for_all(Evidence *evidence);
// Takes over the listing of layers from `all`, to run beside it.
Job *layer_listing_job(Evidence *evidence, Job *all);
// Turns off every implicit layer but `except`, which may be NULL. Returns `job`.
Job *without_layers(Evidence *evidence, Job *job, const ImplicitLayer *except);
// Names the loadable drivers outright if some manifest is invalid. Returns `job`.
Job *without_invalid_manifests(Evidence *evidence, Job *job);
// One driver, with no layer and none of the loader's settings.
Job *job_for_one(Evidence *evidence, Manifest *manifest, Depth depth);

// Has the loader look for drivers without loading any.
Job *scanning_job(Evidence *evidence);
// The manifests that the loader named in such a job. They include those in folders that are built into it.
Names scanned_manifests(Arena *arena, const Job *job);
