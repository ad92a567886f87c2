#include "ctf-schema.h"

#include "reader.h"

#include <stdlib.h>

static const WeftCtfType byte = {WEFT_CTF_INTEGER, .align = 1, .bits = 8, .base = 16, .depth = 1, .n_fields = 1};

const WeftCtfMember weft_ctf_blob_element = {"", "", &byte};

WeftCtfSchema *
weft_ctf_schema_new(const char *format)
{
    WeftCtfSchema *self = g_new0(WeftCtfSchema, 1);

    self->arena = weft_arena_new();
    self->format = format;
    self->environment = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    self->channels = g_array_sized_new(FALSE, FALSE, sizeof(WeftCtfChannel), 1);
    self->events = g_array_sized_new(FALSE, FALSE, sizeof(WeftCtfEvent), 1);
    return self;
}

void
weft_ctf_schema_free(WeftCtfSchema *self)
{
    g_ptr_array_unref(self->environment);
    g_array_unref(self->channels);
    g_array_unref(self->events);
    weft_arena_free(self->arena);
    g_free(self);
}

const WeftCtfType *
weft_ctf_schema_add_type(WeftCtfSchema *self, const WeftCtfType *type, GError **error)
{
    if (type->align == 0 || (type->align & (type->align - 1)) != 0 || type->align > WEFT_CTF_MAX_ALIGN_BITS) {
        weft_reader_fail(error, _("an alignment must be a power of two, up to %u"), WEFT_CTF_MAX_ALIGN_BITS);
        return NULL;
    }
    if (type->bits > 64) {
        if (type->bits % 8 == 0)
            return weft_ctf_schema_add_array(self, (WeftCtfType){.align = type->align, .length = type->bits / 8}, &byte,
                                             error);
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED, _("numbers of %u bits are not supported"), type->bits);
        return NULL;
    }

    WeftCtfType *copy = weft_arena_copy(self->arena, type, sizeof *type);

    copy->depth = 1;
    copy->n_fields = 1;
    copy->inner_roles = type->roles;
    for (guint i = 0; i < type->n_members; i++) {
        const WeftCtfType *member = type->members[i].type;

        if (type->kind != WEFT_CTF_VARIANT)
            copy->align = MAX(copy->align, member->align);
        copy->depth = MAX(copy->depth, member->depth + 1);
        copy->n_fields += member->n_fields;
        copy->inner_roles |= member->inner_roles;
        if (copy->depth > WEFT_CTF_MAX_DEPTH) {
            weft_reader_fail(error, _("types are nested more than %u deep"), WEFT_CTF_MAX_DEPTH);
            return NULL;
        }
        if (copy->n_fields > WEFT_CTF_MAX_TYPE_FIELDS) {
            weft_reader_fail(error, _("a type has more than %u fields"), WEFT_CTF_MAX_TYPE_FIELDS);
            return NULL;
        }
    }
    return copy;
}

const WeftCtfType *
weft_ctf_schema_add_array(WeftCtfSchema *self, WeftCtfType array, const WeftCtfType *element, GError **error)
{
    WeftCtfMember member = {"", "", element};

    array.kind = WEFT_CTF_ARRAY;
    array.members = weft_arena_copy(self->arena, &member, sizeof member);
    array.n_members = 1;
    return weft_ctf_schema_add_type(self, &array, error);
}

static int
compare_channels(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftCtfChannel *)a)->id, ((const WeftCtfChannel *)b)->id);
}

static int
compare_events(gconstpointer a, gconstpointer b)
{
    const WeftCtfEvent *left = a;
    const WeftCtfEvent *right = b;

    return left->channel_id != right->channel_id ? WEFT_COMPARE(left->channel_id, right->channel_id)
                                                 : WEFT_COMPARE(left->id, right->id);
}

const WeftCtfChannel *
weft_ctf_schema_find_channel(const WeftCtfSchema *self, guint64 id)
{
    WeftCtfChannel key = {.id = id};

    return bsearch(&key, self->channels->data, self->channels->len, sizeof key, compare_channels);
}

const WeftCtfEvent *
weft_ctf_channel_find_event(const WeftCtfChannel *self, guint64 id)
{
    WeftCtfEvent key = {.id = id, .channel_id = self->id};

    return self->n_events > 0 ? bsearch(&key, self->events, self->n_events, sizeof key, compare_events) : NULL;
}

static guint64
count_fields(const WeftCtfType *type)
{
    return type != NULL ? type->n_fields : 0;
}

static guint64
count_channel_fields(const WeftCtfSchema *self, const WeftCtfChannel *channel)
{
    return count_fields(self->packet_header) + count_fields(channel->packet_context) +
           count_fields(channel->event_header) + count_fields(channel->event_context);
}

static gboolean
check_total(guint64 n_fields, GError **error)
{
    return n_fields <= WEFT_CTF_MAX_TRACE_FIELDS ||
           weft_reader_fail(error, _("the trace has more than %u fields"), WEFT_CTF_MAX_TRACE_FIELDS);
}

gboolean
weft_ctf_schema_finish(WeftCtfSchema *self, gsize *place, GError **error)
{
    guint64 n_fields = 0;

    g_array_sort(self->channels, compare_channels);
    g_array_sort(self->events, compare_events);
    for (guint i = 0; i < self->channels->len; i++) {
        const WeftCtfChannel *channel = &g_array_index(self->channels, WeftCtfChannel, i);

        *place = channel->place;
        n_fields += count_channel_fields(self, channel);
        if (i > 0 && channel[-1].id == channel->id)
            return weft_reader_fail(error, _("two streams have the id %s"), WEFT_DIGITS(channel->id));
        if (!check_total(n_fields, error))
            return FALSE;
    }
    for (guint i = 0; i < self->events->len; i++) {
        const WeftCtfEvent *event = &g_array_index(self->events, WeftCtfEvent, i);
        WeftCtfChannel *channel = (WeftCtfChannel *)weft_ctf_schema_find_channel(self, event->channel_id);

        *place = event->place;
        if (channel == NULL)
            return weft_reader_fail(error, _("no stream has the id %s"), WEFT_DIGITS(event->channel_id));
        if (i > 0 && compare_events(event - 1, event) == 0)
            return weft_reader_fail(error, _("two events of a stream have the id %s"), WEFT_DIGITS(event->id));
        n_fields += count_channel_fields(self, channel) + count_fields(event->context) + count_fields(event->payload);
        if (!check_total(n_fields, error))
            return FALSE;
        if (channel->n_events++ == 0)
            channel->events = event;
    }
    return TRUE;
}

const char *
weft_ctf_schema_get_environment(const WeftCtfSchema *self, const char *key)
{
    for (guint i = 0; i < self->environment->len; i += 2) {
        if (g_str_equal(self->environment->pdata[i], key))
            return self->environment->pdata[i + 1];
    }
    return NULL;
}

const char *
weft_ctf_schema_get_host_name(const WeftCtfSchema *self)
{
    const char *name = weft_ctf_schema_get_environment(self, "hostname");

    name = name != NULL ? name : weft_ctf_schema_get_environment(self, "host");
    return name != NULL ? name : "";
}

const char *
weft_ctf_schema_format_uuid(WeftCtfSchema *self, const guint8 *uuid)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < WEFT_CTF_UUID_SIZE; i++)
        g_string_append_printf(text, "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", uuid[i]);
    return weft_arena_strdup(self->arena, text->str);
}

gboolean
weft_ctf_schema_is_from_lttng(const WeftCtfSchema *self)
{
    const char *tracer = weft_ctf_schema_get_environment(self, "tracer_name");

    return tracer != NULL && g_str_has_prefix(tracer, "lttng");
}

const char *
weft_ctf_schema_get_boot_id(const WeftCtfSchema *self)
{
    guint n_channels = weft_ctf_schema_is_from_lttng(self) ? self->channels->len : 0;

    for (guint i = 0; i < n_channels; i++) {
        const WeftCtfClock *clock = g_array_index(self->channels, WeftCtfChannel, i).clock;

        if (clock != NULL)
            return clock->uuid;
    }
    return "";
}
