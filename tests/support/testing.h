/* testing.h: cmocka, with the headers that must come before it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#define WEFT_TEST(name) static void name(G_GNUC_UNUSED void **state)
