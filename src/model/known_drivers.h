// What is known of common drivers. It spares a second load of each to learn whose device is whose.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *library_prefix;
    const char *driver_id;      // a VkDriverId's name
    uint32_t pci_vendor;        // or 0
    const char *kernel_drivers; // those that it works with, with spaces between
    const char *package;        // on Debian
    const char *opens;          // a library that it needs but does not link, or NULL
} KnownDriver;

// NULL for any other library.
const KnownDriver *known_driver(const char *library);
// The usual driver for a card, or NULL. `kernel_driver` may be NULL.
const KnownDriver *usual_driver(uint32_t pci_vendor, const char *kernel_driver);
bool driver_serves(const KnownDriver *driver, uint32_t pci_vendor, const char *kernel_driver);
