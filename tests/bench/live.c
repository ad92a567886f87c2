/* live FILE.xml: how old an event of a live session is when a preview has it, with the analysis "said" of that file. */
#include "live-relay.h"
#include "loader.h"
#include "xml-registry.h"

#include <stdio.h>

#define N_SAMPLES 15
#define N_BURSTS 40
#define BURST_EVENTS 50000

static GAsyncQueue *delays_us;

static void
on_progress(G_GNUC_UNUSED const WeftProgress *progress, WeftExperiment *preview, gpointer last_ns)
{
    if (preview == NULL || weft_experiment_get_range(preview).end_ns == *(gint64 *)last_ns)
        return;
    *(gint64 *)last_ns = weft_experiment_get_range(preview).end_ns;
    g_async_queue_push(delays_us, GSIZE_TO_POINTER(MAX(g_get_real_time() - *(gint64 *)last_ns / 1000, 1)));
}

static gpointer
load(gpointer request)
{
    return weft_experiment_load(request, NULL, NULL);
}

static void
print_delays(WeftLiveRelay *relay, const char *key)
{
    while (g_async_queue_timeout_pop(delays_us, G_USEC_PER_SEC) != NULL)
        continue;
    printf("\"%s\": [", key);
    for (guint i = 0; i < N_SAMPLES; i++) {
        g_usleep((gulong)g_random_int_range(0, G_USEC_PER_SEC / 2));
        weft_live_relay_say(relay, 1);
        printf("%s%zu", i > 0 ? ", " : "", GPOINTER_TO_SIZE(g_async_queue_pop(delays_us)));
    }
    printf("], ");
}

int
main(int argc, char **argv)
{
    g_autoptr(WeftLiveRelay) relay = argc == 2 ? weft_live_relay_new("uid") : NULL;

    if (relay == NULL)
        return EXIT_FAILURE;

    g_autoptr(WeftXmlRegistry) registry = weft_xml_registry_new((const char *const *)argv + 1, FALSE);
    g_autoptr(GPtrArray) diagnostics = weft_xml_diagnostics_new();
    g_autoptr(WeftCatalog) catalog = weft_xml_registry_build_catalog(registry, diagnostics);
    gint64 last_ns = 0;
    WeftLoadRequest request = {(const char *[]){relay->url, NULL},
                               WEFT_ANALYSES(weft_catalog_find_analysis(catalog, "said")),
                               .catalog = catalog,
                               .on_progress = on_progress,
                               .user_data = &last_ns,
                               .wants_previews = TRUE};

    delays_us = g_async_queue_new();

    GThread *loader = g_thread_new("loader", load, &request);

    weft_live_relay_await_viewer(relay);
    printf("{");
    print_delays(relay, "first_us");
    for (guint i = 0; i < N_BURSTS; i++)
        weft_live_relay_say(relay, BURST_EVENTS);
    print_delays(relay, "later_us");
    weft_live_relay_tell(relay, "destroy");

    g_autoptr(WeftExperiment) experiment = g_thread_join(loader);

    printf("\"events\": %" G_GUINT64_FORMAT "}\n", weft_experiment_get_n_events(experiment));
    return EXIT_SUCCESS;
}
