/* mock-tracers.h: tracers that trace nothing; see mock-tracer.sh. No test may record the kernel that it runs on. */
#pragma once

/* Fills @folder, and returns a PATH on which the real tracers cannot be found. The mocks "record" the sample that
 * weft_sample_dup_path() calls @sample. */
char *weft_mock_tracers_install(const char *folder, const char *sample);
