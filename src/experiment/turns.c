#include "turns.h"

static gboolean
comes_before(WeftTurn a, WeftTurn b)
{
    return a.time_ns != b.time_ns ? a.time_ns < b.time_ns : a.trace < b.trace;
}

void
weft_turns_add(WeftTurns *self, WeftTurn turn)
{
    guint place = self->count++;

    for (; place > 0 && comes_before(turn, self->heap[(place - 1) / 2]); place = (place - 1) / 2)
        self->heap[place] = self->heap[(place - 1) / 2];
    self->heap[place] = turn;
}

static void
replace_first(WeftTurns *self, WeftTurn turn)
{
    guint place = 0;

    for (guint child; (child = 2 * place + 1) < self->count; place = child) {
        if (child + 1 < self->count && comes_before(self->heap[child + 1], self->heap[child]))
            child++;
        if (!comes_before(self->heap[child], turn))
            break;
        self->heap[place] = self->heap[child];
    }
    self->heap[place] = turn;
}

void
weft_turns_postpone_first(WeftTurns *self, gint64 time_ns)
{
    replace_first(self, (WeftTurn){time_ns, self->heap->trace});
}

void
weft_turns_remove_first(WeftTurns *self)
{
    self->count--;
    replace_first(self, self->heap[self->count]);
}

gint64
weft_turns_get_end_of_first(const WeftTurns *self)
{
    gint64 end_ns = G_MAXINT64;

    for (guint i = 1; i < MIN(self->count, 3); i++)
        end_ns = MIN(end_ns, self->heap[i].time_ns + (self->heap[i].trace > self->heap->trace));
    return end_ns;
}
