/* class-search.h: whether a store has some kind of event. */
#pragma once

#include "store.h"

#define WEFT_ANY_CHANNEL G_MAXUINT

/* Whether a class of @channel passes @test. */
static inline gboolean
weft_store_has_class(const WeftStore *self, guint channel, gboolean (*test)(const WeftEventClass *class))
{
    for (guint i = 0; i < weft_store_get_n_classes(self); i++) {
        const WeftEventClass *class = weft_store_get_class(self, i);

        if ((channel == WEFT_ANY_CHANNEL || class->channel == channel) && test(class))
            return TRUE;
    }
    return FALSE;
}
