/* form.h: one of tracepoint-forms.h's forms, ready to be matched. */
#pragma once

#include "tracepoint.h"

#define WEFT_FORM_MAX_FIELDS 64

typedef struct WeftForm WeftForm;

/* @record is the event's first form, or NULL if @text is. */
WeftForm *weft_form_new(const char *text, const WeftForm *record);
void weft_form_free(WeftForm *self);

/* Sets the fields of @event, which are the form's own and have room for WEFT_FORM_MAX_FIELDS. Returns what is left of
 * @text, which is nothing or more NAME=VALUE; or NULL if it does not match. */
const char *weft_form_match(WeftForm *self, const char *text, WeftTracepoint *event);

/* Whether "NAME=" or "NAME = " starts here. Returns the place of its value, or NULL. */
const char *weft_form_scan_key(const char *at, WeftSlice *name);

/* "8,0" as the kernel numbers it. */
const char *weft_form_scan_device(const char *at, guint64 *value);
