/* log-time.h: the times that logs write, as numbers in some unit or as dates. */
#pragma once

#include "loose-event.h"

typedef struct WeftLogTime WeftLogTime;

/* The format of a spreadsheet's dates, which count days. */
#define WEFT_LOG_TIME_DAYS "days"

/* The format "s", "ms", "us" or "ns" for a @word such as "seconds" or "µs"; else NULL. */
const char *weft_log_time_find_unit(const char *word);

/* The power of ten from that unit to nanoseconds, or -1. */
int weft_log_time_find_power(const char *word);

/* @format is a unit, a format with % as strptime() has, or a pattern of Trace Compass. A date with no year is taken to
 * be the last such before @saved_s, the time of the file. */
WeftLogTime *weft_log_time_new(const char *format, gint64 saved_s, GError **error);
void weft_log_time_free(WeftLogTime *self);

/* Give it the times in the order of the file, which tells of midnight and of the end of summer time. */
gboolean weft_log_time_parse(WeftLogTime *self, WeftSlice text, gint64 *time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLogTime, weft_log_time_free)
