/* ctf-cpu.h: where CTF's tracers put an event's CPU. Most have it in the packet's context. */
#pragma once

#include "chunk.h"
#include "cpu-limit.h"

#define WEFT_CTF_CPU_NAME "cpu_id"

static inline gint32
weft_ctf_to_cpu(guint64 value)
{
    return value < WEFT_MAX_CPUS ? (gint32)value : WEFT_NO_CPU;
}

/* The field of @class that gives the CPU instead, or NULL. Packets that perf wrote may all claim CPU 0. */
static inline const WeftField *
weft_ctf_find_cpu_field(const WeftEventClass *class, gboolean has_packet_cpu)
{
    const WeftField *field = weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, "perf_cpu");

    if (field == NULL && !has_packet_cpu)
        field = weft_event_class_find_field(class, WEFT_SCOPE_CONTEXT, WEFT_CTF_CPU_NAME);
    return weft_field_is_integer(field) ? field : NULL;
}
