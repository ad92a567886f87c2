/* sqlite-reader.h: a database that `weft export` wrote. Each of its traces is a source. */
#pragma once

#include "reader.h"

extern const WeftReader weft_sqlite_reader;
