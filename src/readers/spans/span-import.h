/* span-import.h: walks a JSON file, or JSON Lines, down to its spans. A dialect says where they lie and reads each. */
#pragma once

#include "input-file.h"
#include "json-value.h"
#include "reader.h"
#include "span-writer.h"

#define WEFT_MICROSECOND_POWER 3

typedef struct {
    WeftSpanWriter *writer;
    GString *scratch;
} WeftSpanImport;

typedef struct {
    const char *format;

    /* NULL-terminated: the members that lead on towards "spans". */
    const char *const *containers;

    /* The member that describes the processes of the spans beside and below it; or NULL. */
    const char *origins_key;
    void (*read_origins)(WeftSpanImport *import, const WeftJson *origins);

    /* A member that only a span has, by which one is known outside any "spans"; or NULL. */
    const char *span_key;

    /* Returns why it is left out, translated; or NULL. */
    const char *(*read_span)(WeftSpanImport *import, const WeftJson *span);
} WeftSpanDialect;

extern const WeftSpanDialect weft_jaeger_dialect;
extern const WeftSpanDialect weft_zipkin_dialect;
extern const WeftSpanDialect weft_otlp_dialect;

gboolean weft_spans_import(const WeftSpanDialect *dialect, const WeftInputFile *file, const WeftReadOptions *options,
                           WeftBlockWriter *out, GError **error);

/* Of a string, a number or a boolean; anything else as JSON in the scratch. */
const char *weft_span_import_spell(WeftSpanImport *self, const WeftJson *value);

/* The elements of an array or the members of an object, which may be NULL. */
#define WEFT_JSON_FOR_EACH(child, parent)                                                                              \
    for (const WeftJson *(child) = weft_json_get_first(parent); (child) != NULL; (child) = (child)->next)

static inline const WeftJson *
weft_json_get_first(const WeftJson *self)
{
    return self != NULL ? self->first : NULL;
}

/* NULL also if @self is, or the member is null. */
static inline const WeftJson *
weft_json_find(const WeftJson *self, const char *key)
{
    WEFT_JSON_FOR_EACH (member, self != NULL && self->kind == WEFT_JSON_OBJECT ? self : NULL) {
        if (member->key[0] == key[0] && g_str_equal(member->key, key))
            return member->kind != WEFT_JSON_NULL ? member : NULL;
    }
    return NULL;
}

static inline const char *
weft_json_find_text(const WeftJson *self, const char *key)
{
    return weft_json_get_text(weft_json_find(self, key));
}

/* A time or a duration times ten to the @power: @absent_ns if there is none, and -1 if it is no number. */
static inline gint64
weft_json_to_time(const WeftJson *self, int power, gint64 absent_ns)
{
    gint64 time_ns = absent_ns;

    return self == NULL || weft_json_to_scaled(self, power, &time_ns) ? time_ns : -1;
}
