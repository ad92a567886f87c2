/* unmatched.c: writes the traces of two hosts that exchange a few packets, amid very many with hosts that were not
 * traced. The clock of "b" is a second ahead. */
#include "units.h"
#include "wire-trace.h"

#include <stdio.h>

#define BOOT_NS (1800000000 * WEFT_NS_PER_S)
#define STEP_NS 2000
#define STEPS_PER_MATCH 5000
#define N_CONNECTIONS 1000

int
main(int argc, char **argv)
{
    guint64 n_unmatched;

    if (argc != 3 || !g_ascii_string_to_unsigned(argv[2], 10, 2, G_MAXUINT32, &n_unmatched, NULL)) {
        fprintf(stderr, "usage: %s FOLDER N_UNMATCHED\n", argv[0]);
        return 2;
    }

    g_autoptr(GRand) dice = g_rand_new_with_seed(0);
    g_autoptr(WeftWireTrace) a = weft_wire_trace_new(argv[1], "a", BOOT_NS, FALSE);
    g_autoptr(WeftWireTrace) b = weft_wire_trace_new(argv[1], "b", BOOT_NS + WEFT_NS_PER_S, FALSE);
    WeftWireTrace *traces[] = {a, b};

    for (guint32 step = 0; step < n_unmatched / 2; step++) {
        gint64 time_ns = (gint64)step * STEP_NS;
        guint8 sender = step / STEPS_PER_MATCH % 2;
        WeftWireSegment shared = {{1 + sender, 2 - sender}, {80, 80}, step, 1, 100, WEFT_WIRE_ACK};

        for (guint8 host = 0; host < 2; host++) {
            WeftWireSegment alone = {
                {1 + host, 9}, {(guint16)(40000 + step % N_CONNECTIONS), 443}, g_rand_int(dice), g_rand_int(dice), 1400,
                WEFT_WIRE_ACK};

            weft_wire_trace_add(traces[host], time_ns, step % 2 == 0, &alone);
            if (step % STEPS_PER_MATCH == 0)
                weft_wire_trace_add(traces[host], time_ns + (host == sender ? 0 : STEP_NS / 2), host == sender,
                                    &shared);
        }
    }
    return 0;
}
