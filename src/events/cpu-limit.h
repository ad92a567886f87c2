/* cpu-limit.h: the bound on CPU numbers, so that readers and analyses may keep an array with an element a CPU. */
#pragma once

#define WEFT_MAX_CPUS 8192
