#include "capture/host/linux/linux.h"

const HostPlatform host_platform = {describe_linux, xdg_loader_files, find_linux_cards, inspect_linux_card,
                                    find_cards_in_mig_mode};
