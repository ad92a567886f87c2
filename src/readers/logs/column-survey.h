/* column-survey.h: the columns that the first records of a log have, with their values. */
#pragma once

#include "log-scanner.h"

typedef struct {
    char *name;
    const char *own_name; /* its end, without the names of the objects that it is in */
    char *stem;           /* the name in small letters and digits, without its unit: "Time (ms)" has "time" */
    const char *unit;     /* of time, as a format of log-time.h; or NULL */
    GPtrArray *values;
    gboolean has_quotes; /* some of those were JSON strings */
} WeftSurveyedColumn;

typedef struct {
    GPtrArray *columns;
    guint n_records;
    gboolean has_own_formats; /* of times, in its records */
} WeftColumnSurvey;

WeftColumnSurvey *weft_column_survey_new(WeftLogScanner *scanner, WeftLineReader *lines);
void weft_column_survey_free(WeftColumnSurvey *self);

/* The column called @name, or else one that differs only in case; or NULL. */
const WeftSurveyedColumn *weft_column_survey_find(const WeftColumnSurvey *self, const char *name);

/* In small letters: "ms" of "Time (ms)" and of "timeMs". */
char *weft_column_name_dup_last_word(const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftColumnSurvey, weft_column_survey_free)
