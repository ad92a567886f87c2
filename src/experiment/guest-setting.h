/* guest-setting.h: the user's word on who is whose guest, as in "vm1:host/208,vm2:none". */
#pragma once

#include "experiment.h"
#include "messages.h"

#define WEFT_GUESTS_KEY "guests"
#define WEFT_NOBODYS_GUEST "none"

/* Changes the ties of @parties, which has an element a host. @text may be NULL. It passes over what it cannot follow,
 * and fails with the first of that as WEFT_ERROR_BAD_USAGE. */
gboolean weft_guest_setting_apply(const char *text, const WeftExperiment *experiment, WeftParty *parties,
                                  GError **error);

/* @text, which may be NULL, with @choice for @guest: "HOST/PID", WEFT_NOBODYS_GUEST, or "" to leave it to the traces.
 */
char *weft_guest_setting_dup_with(const char *text, const char *guest, const char *choice);
