/* JSON Lines: an object for each event. */
#include "event-text.h"
#include "text-output.h"
#include "writer.h"

static gboolean
write_lines(WeftExcerpt *excerpt, const char *path, GError **error)
{
    g_autoptr(WeftEventList) list = weft_excerpt_new_list(excerpt);
    WeftTextOutput out = weft_text_output_open(path);
    WeftListedEvent listed;

    while (weft_text_output_drain(&out) && weft_excerpt_next(excerpt, list, &listed)) {
        const char *host = weft_experiment_get_host(excerpt->experiment, listed.trace->host)->name;

        weft_text_output_add_number(&out, "{\"time_ns\":", listed.time_ns);
        weft_text_output_add_string(&out, ",\"trace\":", listed.trace->name);
        if (*host != '\0')
            weft_text_output_add_string(&out, ",\"host\":", host);
        if (listed.event.cpu != WEFT_NO_CPU)
            weft_text_output_add_number(&out, ",\"cpu\":", listed.event.cpu);
        weft_text_output_add_string(&out, ",\"name\":", listed.event.class->name);
        weft_event_append_json(&listed.event, g_string_append(out.text, ",\"fields\":"));
        g_string_append(out.text, "}\n");
    }
    return weft_text_output_close(&out, error);
}

const WeftWriter weft_jsonl_writer = {
    .name = "jsonl",
    .suffixes = (const char *const[]){"jsonl", "ndjson", NULL},
    .kind = WEFT_WRITES_TEXT,
    .write = write_lines,
};
