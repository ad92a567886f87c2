#include "perf-chain.h"

#include "slice-vocabulary.h"

void
weft_perf_chain_clear(WeftPerfChain *self)
{
    weft_byte_buffer_clear(&self->names);
    weft_byte_buffer_clear(&self->binaries);
    weft_byte_buffer_clear(&self->reversed);
}

void
weft_perf_frame_append_name(const WeftPerfFrame *self, WeftByteBuffer *out)
{
    WeftSlice name = self->symbol.length > 0   ? self->symbol
                     : self->binary.length > 0 ? self->binary
                                               : WEFT_SLICE_OF_LITERAL("[unknown]");
    gsize bracket_size = self->symbol.length == 0 && *name.start != '[';

    weft_byte_buffer_append(out, "[", bracket_size);
    weft_byte_buffer_append(out, name.start, name.length);
    weft_byte_buffer_append(out, "]", bracket_size);
}

/* Of the part that began at @start. */
static inline void
end_part(WeftByteBuffer *parts, gsize start)
{
    guint8 *end = weft_byte_buffer_reserve(parts, 1);

    for (guint8 *at = parts->bytes + start; (at = memchr(at, WEFT_SAMPLE_SEPARATOR, (gsize)(end - at))) != NULL;)
        *at = ':';
    *end = WEFT_SAMPLE_SEPARATOR;
    parts->size++;
}

static void
name_binaries(WeftPerfChain *self, WeftSlice binary)
{
    for (; self->n_inlined > 0; self->n_inlined--) {
        gsize start = self->binaries.size;

        weft_byte_buffer_append(&self->binaries, binary.start, MIN(binary.length, NAME_MAX));
        end_part(&self->binaries, start);
    }
}

static void
add_name(WeftPerfChain *self, const WeftPerfFrame *frame)
{
    gsize start = self->names.size;

    weft_perf_frame_append_name(frame, &self->names);
    end_part(&self->names, start);
    self->n_frames++;
    self->n_inlined++;
}

/* Java's agents name inlined code "Louter;::a->Linner;::b". */
static void
add_inlined_java(WeftPerfChain *self, WeftPerfFrame *frame)
{
    WeftSlice *name = &frame->symbol;

    for (const char *at = name->start + name->length - 3; at > name->start; at--) {
        if (memcmp(at, "->L", 3) == 0) {
            add_name(self, &(WeftPerfFrame){.symbol = {at + 2, (gsize)(name->start + name->length - at - 2)}});
            name->length = (gsize)(at - name->start);
        }
    }
}

gboolean
weft_perf_chain_add(WeftPerfChain *self, const WeftPerfFrame *frame)
{
    WeftPerfFrame outer = *frame;

    if (MAX(self->names.size + frame->symbol.length, self->binaries.size) > WEFT_SINK_MAX_TEXT_LENGTH / 2)
        return FALSE;
    if (outer.symbol.length > 3 && *outer.symbol.start == 'L')
        add_inlined_java(self, &outer);
    add_name(self, &outer);
    if (!weft_slice_is(frame->binary, "inlined"))
        name_binaries(self, frame->binary);
    return TRUE;
}

WeftSlice
weft_perf_chain_get_leaf(const WeftPerfChain *self)
{
    const char *start = (const char *)self->names.bytes;

    return (WeftSlice){start, (gsize)((const char *)memchr(start, WEFT_SAMPLE_SEPARATOR, self->names.size) - start)};
}

static WeftSlice
reverse(WeftByteBuffer *parts, WeftByteBuffer *room)
{
    guint8 *start = weft_byte_buffer_reserve(room, parts->size), *at = start + parts->size;

    for (const guint8 *part = parts->bytes; at > start;) {
        gsize size = (gsize)((const guint8 *)memchr(part, WEFT_SAMPLE_SEPARATOR, (gsize)(at - start)) - part) + 1;

        at = memcpy(at - size, part, size);
        part += size;
    }

    WeftSlice text = {(const char *)start, parts->size - 1};

    parts->size = 0;
    return text;
}

void
weft_perf_chain_move_to(WeftPerfChain *self, WeftLooseEvent *event)
{
    if (self->n_frames == 0)
        return;
    name_binaries(self, WEFT_SLICE_OF_LITERAL(""));
    weft_loose_event_set_scope(event, WEFT_SCOPE_CONTEXT);
    weft_loose_event_add_text(event, WEFT_SLICE_OF_LITERAL(WEFT_SAMPLE_CHAIN), reverse(&self->names, &self->reversed));
    weft_loose_event_add_text(event, WEFT_SLICE_OF_LITERAL(WEFT_SAMPLE_LIBRARIES),
                              reverse(&self->binaries, &self->reversed));
    self->n_frames = 0;
}
