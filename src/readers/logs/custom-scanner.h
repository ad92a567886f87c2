/* custom-scanner.h: a log as a custom parser of Trace Compass reads it. An event may take several lines. */
#pragma once

#include "custom-parser.h"

/* Takes @parser. */
WeftLogScanner *weft_custom_scanner_new(WeftCustomParser *parser);
