#include "ctf-head.h"

#include "ctf-layout.h"
#include "excerpt-keys.h"
#include "uuid-text.h"

gint64
weft_ctf_choose_origin(const WeftExcerpt *excerpt, guint trace)
{
    guint host = weft_experiment_get_trace(excerpt->experiment, trace)->host;
    gint64 origin_ns = 0, start_ns = G_MAXINT64;

    for (guint i = 0; i < weft_experiment_get_n_traces(excerpt->experiment); i++) {
        const WeftTrace *other = weft_experiment_get_trace(excerpt->experiment, i);
        gint64 offset_ns = weft_store_get_info(other->store)->clock_offset_ns;

        if (other->host != host)
            continue;
        origin_ns = origin_ns == 0 && offset_ns != 0 ? offset_ns + other->shift_ns : origin_ns;
        start_ns = MIN(start_ns, weft_trace_get_range(other).start_ns);
    }
    return MIN(origin_ns, start_ns);
}

/* Babeltrace merges only traces whose clocks count from the epoch, so all say that they do. */
bt_clock_class *
weft_ctf_make_clock(const WeftBabeltrace *bt, bt_self_component *component, const WeftStore *store, gint64 origin_ns)
{
    const char *id = weft_store_get_info(store)->clock_id;
    bt_clock_class *clock = bt->clock_class_create(component);
    gint64 part_ns = (origin_ns % WEFT_NS_PER_S + WEFT_NS_PER_S) % WEFT_NS_PER_S;
    guint8 uuid[WEFT_UUID_SIZE];

    bt->clock_class_set_name(clock, "monotonic");
    bt->clock_class_set_offset(clock, (origin_ns - part_ns) / WEFT_NS_PER_S, (guint64)part_ns);
    if (weft_uuid_parse(id, uuid))
        bt->clock_class_set_uuid(clock, uuid);
    return clock;
}

static void
set_entry(const WeftBabeltrace *bt, bt_trace *written, const char *key, const char *value)
{
    static const char *const keywords[] = {
        "align",          "callsite", "const",    "char",       "clock",   "double",   "enum",    "env",
        "event",          "float",    "integer",  "int",        "long",    "short",    "signed",  "stream",
        "string",         "struct",   "trace",    "typealias",  "typedef", "unsigned", "variant", "void",
        "floating_point", "_Bool",    "_Complex", "_Imaginary", NULL,
    };
    g_autofree char *stem = weft_ctf_dup_identifier(key);
    g_autofree char *name = g_strconcat(stem, g_strv_contains(keywords, stem) ? "_" : "", NULL);
    gint64 number = g_ascii_strtoll(value, NULL, 10);
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, number);

    if (g_str_equal(digits, value))
        bt->trace_set_environment_entry_integer(written, name, number);
    else
        bt->trace_set_environment_entry_string(written, name, value);
}

void
weft_ctf_set_environment(const WeftBabeltrace *bt, bt_trace *written, const WeftExcerpt *excerpt, guint trace,
                         const WeftCut *cut)
{
    const WeftTrace *read = weft_experiment_get_trace(excerpt->experiment, trace);
    const WeftTraceInfo *info = weft_store_get_info(read->store);

    for (const char *const *key = weft_store_get_environment_keys(read->store); *key != NULL; key++) {
        if (weft_excerpt_keeps_key(*key))
            set_entry(bt, written, *key, weft_store_get_environment(read->store, *key));
    }
    if (*info->host_name != '\0')
        bt->trace_set_environment_entry_string(written, "hostname", info->host_name);
    bt->trace_set_environment_entry_string(written, WEFT_KEY_HOST_ID,
                                           weft_experiment_get_host(excerpt->experiment, read->host)->id);
    if (cut->store != NULL)
        bt->trace_set_environment_entry_string(written, WEFT_KEY_ENCODING, cut->encoding);
    if (cut->store != NULL ||
        (excerpt->subset != NULL && weft_store_get_environment(read->store, WEFT_KEY_IS_PAIRED) != NULL))
        bt->trace_set_environment_entry_integer(written, WEFT_KEY_IS_PAIRED, cut->is_paired);
}
