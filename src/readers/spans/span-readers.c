/* Tells the three dialects apart by the keys in the head of a file, which may end anywhere. */
#include "span-readers.h"

#include "json-stream.h"
#include "span-import.h"

#define MAX_DEPTH 5

typedef enum {
    HAS_OTLP_SPANS = 1 << 0,
    HAS_OTLP_OTHERS = 1 << 1,
    HAS_JAEGER_ID = 1 << 2,
    HAS_JAEGER_NAME = 1 << 3,
    HAS_ZIPKIN_TRACE = 1 << 4,
    HAS_ZIPKIN_ID = 1 << 5,
    HAS_ZIPKIN_DETAIL = 1 << 6,
    HAS_DURATION = 1 << 7,
    HAS_OTHER_THAN_ZIPKIN = 1 << 8,
} Clue;

static const struct {
    const char *key;
    Clue clue;
} clues[] = {
    {"resourceSpans", HAS_OTLP_SPANS},
    {"resource_spans", HAS_OTLP_SPANS},
    {"scopeSpans", HAS_OTLP_SPANS},
    {"instrumentationLibrarySpans", HAS_OTLP_SPANS},
    {"resourceLogs", HAS_OTLP_OTHERS},
    {"resourceMetrics", HAS_OTLP_OTHERS},
    {"spanID", HAS_JAEGER_ID},
    {"operationName", HAS_JAEGER_NAME},
    {"traceId", HAS_ZIPKIN_TRACE},
    {"id", HAS_ZIPKIN_ID},
    {"localEndpoint", HAS_ZIPKIN_DETAIL},
    {"annotations", HAS_ZIPKIN_DETAIL},
    {"binaryAnnotations", HAS_ZIPKIN_DETAIL},
    {"duration", HAS_DURATION},
};

/* Those of a span that has no endpoint and no annotations, and those of lists. */
static const char *const plain_zipkin_keys[] = {"",       "spans",     "traceId",  "id",   "parentId",       "name",
                                                "kind",   "timestamp", "duration", "tags", "remoteEndpoint", "debug",
                                                "shared", NULL};

/* Only goes where spans can lie, so the arguments of some other format's events give no clue. */
static guint
gather_clues(WeftJsonStream *stream, guint depth)
{
    guint found = 0;

    while (weft_json_stream_next(stream)) {
        const char *key = weft_json_stream_get_key(stream);
        gboolean leads_on = *key == '\0' || g_str_equal(key, "spans") ||
                            g_strv_contains(weft_jaeger_dialect.containers, key) ||
                            g_strv_contains(weft_otlp_dialect.containers, key);

        for (guint i = 0; i < G_N_ELEMENTS(clues); i++)
            found |= g_str_equal(key, clues[i].key) ? clues[i].clue : 0;
        found |= g_strv_contains(plain_zipkin_keys, key) ? 0 : HAS_OTHER_THAN_ZIPKIN;
        if (leads_on && depth < MAX_DEPTH &&
            (weft_json_stream_enter(stream, WEFT_JSON_ARRAY) || weft_json_stream_enter(stream, WEFT_JSON_OBJECT)))
            found |= gather_clues(stream, depth + 1);
    }
    return found;
}

static guint
find_clues(const WeftFileHead *head)
{
    g_autoptr(WeftJsonStream) stream = weft_json_stream_new(NULL);

    weft_json_stream_set_text(stream, head->text, strlen(head->text));
    weft_json_stream_skip_comments(stream);
    return gather_clues(stream, 0);
}

static gboolean
has_clues(const WeftFileHead *head, guint wanted)
{
    return (find_clues(head) & wanted) == wanted;
}

static WeftRating
rate_jaeger(const WeftFileHead *head)
{
    return has_clues(head, HAS_JAEGER_ID | HAS_JAEGER_NAME) ? WEFT_RATING_CERTAIN : WEFT_RATING_NO;
}

/* A program's log may well have a trace id, an id and a duration, but it has more. */
static WeftRating
rate_zipkin(const WeftFileHead *head)
{
    guint found = find_clues(head);
    gboolean has_ids = (found & HAS_ZIPKIN_TRACE) != 0 && (found & HAS_ZIPKIN_ID) != 0;
    gboolean is_plain_span = (found & (HAS_DURATION | HAS_OTHER_THAN_ZIPKIN)) == HAS_DURATION;

    return has_ids && (is_plain_span || (found & HAS_ZIPKIN_DETAIL) != 0) ? WEFT_RATING_CERTAIN : WEFT_RATING_NO;
}

/* The collector writes logs, metrics and spans to one file, and the first spans may lie far beyond the head. */
static WeftRating
rate_otlp(const WeftFileHead *head)
{
    if (has_clues(head, HAS_OTLP_SPANS))
        return WEFT_RATING_CERTAIN;
    return has_clues(head, HAS_OTLP_OTHERS) ? WEFT_RATING_POSSIBLE : WEFT_RATING_NO;
}

static gboolean
read_trace(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note,
           WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftInputFile) file = weft_json_file_open(source->files[0], options->spill_folder, error);
    const WeftSpanDialect *dialect = source->reader == &weft_jaeger_reader   ? &weft_jaeger_dialect
                                     : source->reader == &weft_zipkin_reader ? &weft_zipkin_dialect
                                                                             : &weft_otlp_dialect;

    if (file == NULL)
        return FALSE;
    weft_input_file_set_path(file, source->path);
    return weft_spans_import(dialect, file, options, out, error);
}

const WeftReader weft_jaeger_reader = {"jaeger-json", .read = read_trace, .rate = rate_jaeger};
const WeftReader weft_zipkin_reader = {"zipkin-json", .read = read_trace, .rate = rate_zipkin};
const WeftReader weft_otlp_reader = {"otlp-json", .read = read_trace, .rate = rate_otlp};
