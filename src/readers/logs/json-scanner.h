/* json-scanner.h: an object for each event, as a rule one a line; and bpftrace's envelopes around what it prints. */
#pragma once

#include "log-scanner.h"

/* Whether @head, the start of a file, has such objects; and whether they are bpftrace's. */
gboolean weft_json_log_is_in(const char *head, gboolean *is_bpftrace);

/* @pattern, which may be NULL, cuts what bpftrace printed. */
WeftLogScanner *weft_json_scanner_new(gboolean is_bpftrace, const char *pattern, GError **error);
