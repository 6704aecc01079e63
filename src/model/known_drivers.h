// What is known of common drivers. It spares a second load of each to learn whose device is whose, and says
// which one a card needs.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "os/os.h"

typedef struct {
    const char *library_prefix;
    const char *driver_id;      // a VkDriverId's name, or NULL
    uint32_t pci_vendor;        // of the cards that it serves, or 0
    const char *kernel_drivers; // those that it works with, each between spaces; NULL for any of that vendor
    const char *short_name;     // Mesa's name for it, or its maker's
    const char *opens;          // a library that it needs but does not link, or NULL
    OsPlatform platform;
} KnownDriver;

// NULL for any other library.
const KnownDriver *known_driver(const char *library);
// The usual driver for a card on this platform, or NULL. `kernel_driver` is NULL if none is bound.
const KnownDriver *usual_driver(uint32_t pci_vendor, const char *kernel_driver);
bool driver_serves(const KnownDriver *driver, uint32_t pci_vendor, const char *kernel_driver);
