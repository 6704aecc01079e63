// The names that probing.c still uses.
#pragma once

#include "capture/probing.h"

#define Survey Evidence
#define Sighting FoundDevice
#define sightings devices
