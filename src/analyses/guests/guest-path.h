/* guest-path.h: the critical path of a guest's process, as far as its host's trace tells it. */
#pragma once

#include "guests.h"
#include "output-settings.h"

#define WEFT_GUEST_PROCESS_KEY "process"
#define WEFT_GUEST_VM_KEY "vm"

extern const WeftOutputParameter *const weft_guest_path_parameters[];

/* The process that the settings of @output name, and the time that they ask about. */
const WeftGuestProcess *weft_guest_path_choose(const WeftGuests *guests, const WeftOutput *output, WeftRange *range,
                                               GError **error);

/* Of WeftGuestStep, which tile the part of @range that @output asks about. Its settings have been checked. */
GArray *weft_guest_path_dup_steps(const WeftGuests *guests, const WeftOutput *output, WeftRange range);
