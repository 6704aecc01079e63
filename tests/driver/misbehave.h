/* The ways in which the test driver and the test layer harm the process that loaded them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Carries out the named action, and may never return. False if it is none of those here. */
bool misbehave(const char *action, int64_t value);
