#include "fuzzing.h"

#include "ctf-decoder.h"

gsize
weft_fuzz_measure_part(const guint8 *data, gsize size)
{
    const guint8 *mark = memmem(data, size, WEFT_FUZZ_MARK, strlen(WEFT_FUZZ_MARK));

    return mark != NULL ? (gsize)(mark - data) : size;
}

void
weft_fuzz_metadata(const guint8 *data, gsize size,
                   WeftCtfSchema *(*parse)(const char *text, gsize length, gsize *place, GError **error))
{
    gsize length = weft_fuzz_measure_part(data, size);
    g_autofree char *text = memcpy(g_malloc0(length + 1), data, length);
    g_autoptr(GError) error = NULL;
    gsize place = 0;
    g_autoptr(WeftCtfSchema) schema = parse(text, length, &place, &error);

    g_assert((schema == NULL) == (error != NULL) && place <= length);
    if (schema == NULL)
        return;

    g_autoptr(WeftCtfDecoder) decoder = weft_ctf_decoder_new(schema);

    for (guint i = 0; i < schema->channels->len; i++) {
        const WeftCtfChannelDecoder *channel = &decoder->channels[i];

        for (guint k = 0; k < channel->channel->n_events; k++) {
            guint slot = weft_ctf_decoder_find_slot(decoder, channel, channel->channel->events[k].id);

            g_assert(decoder->plans[slot]->class.name == channel->channel->events[k].name);
        }
    }
}
