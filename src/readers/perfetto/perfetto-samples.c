#include "perfetto-samples.h"

#include "demangle.h"
#include "reader.h"

#define MAX_FRAMES 4096

/* The last part of its path. */
static const char *
get_library(const WeftPerfettoSequence *sequence, guint64 mapping_id)
{
    enum {
        MAPPING_PATH = 7
    };
    WeftProtoNumbers parts = {weft_perfetto_sequence_get_message(sequence, WEFT_INTERNED_MAPPING, mapping_id),
                              MAPPING_PATH};
    const char *name = NULL;

    for (guint64 id; weft_proto_numbers_next(&parts, &id);)
        name = weft_perfetto_sequence_get_text(sequence, WEFT_INTERNED_MAPPING_PATH, id);
    if (name == NULL)
        return "";
    return strrchr(name, '/') != NULL ? strrchr(name, '/') + 1 : name;
}

static void
append_frame(const WeftPerfettoSequence *sequence, guint64 id, GString *chain, GString *libraries)
{
    enum {
        FUNCTION = 2,
        MAPPING,
        ADDRESS
    };
    WeftProtoField fields[ADDRESS + 1];

    WEFT_PROTO_SPREAD(weft_perfetto_sequence_get_message(sequence, WEFT_INTERNED_FRAME, id), fields);

    const char *name = weft_perfetto_sequence_get_text(sequence, WEFT_INTERNED_FUNCTION_NAME, fields[FUNCTION].value);
    const char *library = get_library(sequence, fields[MAPPING].value);
    g_autofree char *made = name != NULL && *name != '\0'
                                ? weft_demangle(name)
                                : g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", library, fields[ADDRESS].value);

    weft_call_chain_append(libraries, chain->len == 0, library);
    weft_call_chain_append(chain, chain->len == 0, made != NULL ? made : name);
}

/* The chain, a NUL, and its libraries. */
static char *
make_chain(const WeftPerfettoSequence *sequence, WeftProto stack)
{
    enum {
        STACK_FRAMES = 2
    };
    WeftProtoNumbers frames = {stack, STACK_FRAMES};
    GString *chain = g_string_new(NULL);
    g_autoptr(GString) libraries = g_string_new(NULL);
    guint64 id = 0;

    for (guint i = 0; i < MAX_FRAMES && chain->len < WEFT_SINK_MAX_TEXT_LENGTH && weft_proto_numbers_next(&frames, &id);
         i++)
        append_frame(sequence, id, chain, libraries);
    return g_string_free(g_string_append(g_string_append_c(chain, '\0'), libraries->str), FALSE);
}

void
weft_perfetto_write_sample(WeftPerfettoImport *import, WeftProto message)
{
    enum {
        CPU = 1,
        PID,
        TID,
        STACK,
        LOST = 17,
        SKIPPED
    };
    enum {
        OUT_OF_SCOPE = 4
    };
    WeftProtoField fields[SKIPPED + 1];

    if (!WEFT_PROTO_SPREAD(message, fields)) {
        weft_perfetto_import_note_damage(import);
        return;
    }

    WeftInterned *stack = weft_perfetto_sequence_find(import->sequence, WEFT_INTERNED_CALL_STACK, fields[STACK].value);
    gint64 tid = (gint32)fields[TID].value;
    WeftSliceEntry entry = {import->time_ns,
                            {TRUE, (gint32)fields[PID].value},
                            {TRUE, tid, weft_perfetto_owners_get_thread_name(import->owners, tid)}};

    if (fields[LOST].value != 0 || (fields[SKIPPED].value != 0 && fields[SKIPPED].value != OUT_OF_SCOPE))
        weft_place_tally_add(&import->tally, _("the profiler lost samples, or could not unwind them"));
    else if (stack == NULL && fields[STACK].number != 0)
        weft_place_tally_add(&import->tally, _("a sample refers to a call stack that the trace does not have"));
    if (stack == NULL)
        return;
    if (stack->made == NULL)
        stack->made = make_chain(import->sequence, stack->message);
    weft_perfetto_owners_introduce(import->owners, entry.process.id, import->slices);

    WeftLooseEvent *event = weft_slice_writer_begin(import->slices, &entry);
    WeftSlice chain = weft_slice_of(stack->made);
    const char *name = import->sequence->sampled_event;

    weft_loose_event_set_scope(event, WEFT_SCOPE_CONTEXT);
    weft_loose_event_add_text(event, weft_slice_of(WEFT_SAMPLE_CHAIN), chain);
    weft_loose_event_add_text(event, weft_slice_of(WEFT_SAMPLE_LIBRARIES),
                              weft_slice_of(chain.start + chain.length + 1));
    weft_slice_writer_end(import->slices, &entry, name != NULL ? name : WEFT_SAMPLE,
                          fields[CPU].number != 0 ? (int)MIN(fields[CPU].value, G_MAXINT) : WEFT_NO_CPU);
}
