/* name-list.h: a NULL-terminated list of texts, written in place. */
#pragma once

#include <stddef.h>

#define WEFT_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
