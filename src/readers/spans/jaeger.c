/* What Jaeger's query API answers and its UI saves; also single traces, and spans as its stores keep them. */
#include "span-import.h"

static void
read_tags(WeftSpanImport *import, WeftTagOwner owner, const WeftJson *tags)
{
    WEFT_JSON_FOR_EACH (tag, tags)
        weft_span_writer_add_tag(import->writer, owner, weft_json_find_text(tag, "key"),
                                 weft_span_import_spell(import, weft_json_find(tag, "value")));
}

static void
read_process(WeftSpanImport *import, const WeftJson *process)
{
    weft_span_writer_add_tag(import->writer, WEFT_TAG_OF_ORIGIN, WEFT_SERVICE_KEY,
                             weft_json_find_text(process, "serviceName"));
    read_tags(import, WEFT_TAG_OF_ORIGIN, weft_json_find(process, "tags"));
}

static void
read_processes(WeftSpanImport *import, const WeftJson *processes)
{
    WEFT_JSON_FOR_EACH (process, processes != NULL && processes->kind == WEFT_JSON_OBJECT ? processes : NULL) {
        read_process(import, process);
        weft_span_writer_add_origin(import->writer, process->key);
    }
}

static void
read_log(WeftSpanImport *import, const WeftJson *log, gint64 start_ns)
{
    g_autoptr(GString) text = g_string_new(NULL);

    WEFT_JSON_FOR_EACH (field, weft_json_find(log, "fields")) {
        const char *key = weft_json_find_text(field, "key");

        g_string_append(text, text->len > 0 ? ", " : "");
        if (!g_str_equal(key, "event") && !g_str_equal(key, "message"))
            g_string_append_printf(text, "%s: ", key);
        g_string_append(text, weft_span_import_spell(import, weft_json_find(field, "value")));
    }
    weft_span_writer_add_log(import->writer, start_ns,
                             weft_json_to_time(weft_json_find(log, "timestamp"), WEFT_MICROSECOND_POWER, start_ns),
                             text->str);
}

/* The first span of the same trace that it is a child of, or else the first that it follows from. */
static void
read_references(WeftSpanEntry *entry, const WeftJson *references)
{
    WEFT_JSON_FOR_EACH (reference, references) {
        const char *trace_id = weft_json_find_text(reference, "traceID");
        gboolean follows = g_str_equal(weft_json_find_text(reference, "refType"), "FOLLOWS_FROM");
        gboolean is_own = *trace_id == '\0' || g_ascii_strcasecmp(trace_id + strspn(trace_id, "0"),
                                                                  entry->trace_id + strspn(entry->trace_id, "0")) == 0;

        if (is_own && (*entry->parent_id == '\0' || (entry->follows && !follows))) {
            entry->parent_id = weft_json_find_text(reference, "spanID");
            entry->follows = follows;
        }
    }
}

static const char *
read_span(WeftSpanImport *import, const WeftJson *span)
{
    const WeftJson *process = weft_json_find(span, "process");
    WeftSpanEntry entry = {
        weft_json_find_text(span, "traceID"),
        weft_json_find_text(span, "spanID"),
        "",
        weft_json_find_text(span, "operationName"),
        process == NULL ? weft_json_find_text(span, "processID") : NULL,
        weft_json_to_time(weft_json_find(span, "startTime"), WEFT_MICROSECOND_POWER, -1),
        weft_json_to_time(weft_json_find(span, "duration"), WEFT_MICROSECOND_POWER, 0),
    };

    read_references(&entry, weft_json_find(span, "references"));
    if (*entry.parent_id == '\0')
        entry.parent_id = weft_json_find_text(span, "parentSpanID");
    if (process != NULL)
        read_process(import, process);
    read_tags(import, WEFT_TAG_OF_SPAN, weft_json_find(span, "tags"));
    WEFT_JSON_FOR_EACH (log, weft_json_find(span, "logs"))
        read_log(import, log, entry.start_ns);
    return weft_span_writer_add_span(import->writer, &entry);
}

const WeftSpanDialect weft_jaeger_dialect = {
    "jaeger-json", (const char *const[]){"data", NULL}, "processes", read_processes, "spanID", read_span,
};
