/* samples.h: real traces for tests, unpacked once into the build folder. They must not be changed. */
#pragma once

#include <glib.h>

/* A path in one of the project's own recordings, such as "tour/tour/kernel". Its first part names the archive. */
char *weft_sample_dup_path(const char *path);

/* A path in the folder that WEFT_TEST_CORPUS names, where "recorded/busy/busy" is inside recorded/busy.tar.zst.
 * Without the corpus it says so and returns NULL; call skip() then, before anything else is allocated. */
char *weft_corpus_dup_path(const char *path);
