/* log-import.h: the records of a log as events. */
#pragma once

#include "log-columns.h"

/* Reads all of the file at @path into @sink. Fails if no event came of it. */
gboolean weft_log_import(const char *path, WeftLogScanner *scanner, const WeftLogColumns *columns, WeftEventSink *sink,
                         GError **error);
