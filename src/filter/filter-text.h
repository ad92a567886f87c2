/* filter-text.h: writes pieces of filters. All that it writes is printable. */
#pragma once

#include "filter-source.h"
#include "filter.h"

/* In quotes, so that it equals exactly @text. */
void weft_filter_append_quoted(GString *out, const char *text);

/* In quotes only if it needs them. */
void weft_filter_append_name(GString *out, const char *name);

/* A test that holds for just that value, which is how a cell becomes a filter. Text that is NULL stands for an empty
 * cell. */
char *weft_filter_dup_test(const WeftFilterValue *value);

/* A test that holds for what has one of the @durations and one of the @starts. An end of either that is as far out as
 * can be is left open. With a @field, @durations are its values. */
char *weft_filter_dup_span_test(const char *field, WeftRange durations, WeftRange starts);

/* @filter, which may be blank, and also @test. */
char *weft_filter_dup_narrowed(const char *filter, const char *test);

/* Two lines for a terminal: as much of @text as fits, and carets under @place. */
char *weft_filter_dup_pointer(const char *text, WeftFilterSpan place);
