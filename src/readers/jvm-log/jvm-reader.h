/* jvm-reader.h: the logs that a JVM writes with -Xlog. */
#pragma once

#include "reader.h"

extern const WeftReader weft_jvm_log_reader;
