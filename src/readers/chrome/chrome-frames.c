#include "chrome-frames.h"

#include "json-stream.h"
#include "json-value.h"
#include "slice-writer.h"

/* It also ends a chain of parents that goes round. */
#define MAX_DEPTH 4096

typedef struct {
    const char *name;
    const char *parent;
} Frame;

struct WeftChromeFrames {
    const WeftInputFile *file;
    WeftArena *arena;
    GHashTable *frames; /* by id; NULL until they are read */
};

WeftChromeFrames *
weft_chrome_frames_new(const WeftInputFile *file)
{
    return g_memdup2(&(WeftChromeFrames){file, weft_arena_new()}, sizeof(WeftChromeFrames));
}

void
weft_chrome_frames_free(WeftChromeFrames *self)
{
    g_clear_pointer(&self->frames, g_hash_table_unref);
    weft_arena_free(self->arena);
    g_free(self);
}

static const char *
keep_member(WeftChromeFrames *self, const WeftJson *frame, const char *key)
{
    return weft_arena_strdup(self->arena, weft_json_get_text(weft_json_get(frame, key)));
}

static void
read_frames(WeftChromeFrames *self)
{
    g_autoptr(WeftJsonStream) stream = weft_json_stream_new(self->file);
    gboolean is_found = FALSE;

    self->frames = g_hash_table_new(g_str_hash, g_str_equal);
    weft_json_stream_skip_comments(stream);
    if (!weft_json_stream_next(stream) || !weft_json_stream_enter(stream, WEFT_JSON_OBJECT))
        return;
    while (!is_found && weft_json_stream_next(stream))
        is_found = g_str_equal(weft_json_stream_get_key(stream), "stackFrames") &&
                   weft_json_stream_enter(stream, WEFT_JSON_OBJECT);
    for (const WeftJson *value;
         is_found && weft_json_stream_next(stream) && (value = weft_json_stream_read(stream)) != NULL;) {
        Frame frame = {keep_member(self, value, "name"), keep_member(self, value, "parent")};

        g_hash_table_insert(self->frames, weft_arena_strdup(self->arena, weft_json_stream_get_key(stream)),
                            weft_arena_copy(self->arena, &frame, sizeof frame));
    }
}

/* Some writers have only reals, and make 7.0 of the id that is the key "7". */
static const Frame *
find_frame(const WeftChromeFrames *self, const char *id)
{
    const Frame *frame = g_hash_table_lookup(self->frames, id);
    g_autofree char *whole = frame == NULL && g_str_has_suffix(id, ".0") ? g_strndup(id, strlen(id) - 2) : NULL;

    return whole != NULL ? g_hash_table_lookup(self->frames, whole) : frame;
}

void
weft_chrome_frames_append_chain(WeftChromeFrames *self, const char *id, GString *chain)
{
    const char *names[MAX_DEPTH];
    guint depth = 0;

    if (self->frames == NULL)
        read_frames(self);
    for (const Frame *frame; depth < MAX_DEPTH && (frame = find_frame(self, id)) != NULL; id = frame->parent)
        names[depth++] = frame->name;
    for (guint i = depth; i-- > 0;)
        weft_call_chain_append(chain, i + 1 == depth, names[i]);
}
