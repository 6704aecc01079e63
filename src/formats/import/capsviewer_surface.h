#pragma once

#include "formats/import/import.h"

// What CapsViewer asked about its own window, as rows of the surface queries in the device's `queries`.
void import_capsviewer_surface(Import *import, Json *root);
