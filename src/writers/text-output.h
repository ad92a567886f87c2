/* text-output.h: the file or pipe that a writer of text fills. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct {
    GString *text; /* append to it, then drain */
    FILE *file;
    int failure; /* an errno value */
} WeftTextOutput;

/* @path is NULL for standard output. It must be closed. */
WeftTextOutput weft_text_output_open(const char *path);

/* FALSE once there is no point in going on. */
gboolean weft_text_output_drain(WeftTextOutput *self);

/* A reader that has gone away, as `head` does, is no failure. */
gboolean weft_text_output_close(WeftTextOutput *self, GError **error);

/* @before, and then @number in decimal. */
void weft_text_output_add_number(WeftTextOutput *self, const char *before, gint64 number);

/* @before, and then @text as a JSON string. */
void weft_text_output_add_string(WeftTextOutput *self, const char *before, const char *text);
