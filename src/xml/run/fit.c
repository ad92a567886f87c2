#include "xml-run.h"

#include "binding.h"
#include "compile/describe.h"
#include "lttng-spelling.h"

static gboolean
has_type(const WeftStore *store, const char *type)
{
    if (g_str_equal(type, "org.eclipse.linuxtools.lttng2.kernel.tracetype") ||
        g_str_has_prefix(type, "org.eclipse.tracecompass.incubator.ftrace.core"))
        return weft_store_is_kernel(store);
    if (g_str_equal(type, "org.eclipse.linuxtools.lttng2.ust.tracetype"))
        return weft_kernel_dialect_of(store).is_user_space;
    if (g_str_equal(type, "org.eclipse.linuxtools.tmf.ui.type.ctf"))
        return g_str_has_prefix(weft_store_get_info(store)->format, "ctf") || weft_store_is_kernel(store);
    return g_str_equal(type, WEFT_XML_EXPERIMENT_TYPE) ||
           g_strcmp0(weft_store_get_environment(store, "trace_type"), type) == 0;
}

static gboolean
matches_any(const WeftXmlClass *class, const WeftXmlTransition *transitions, guint count)
{
    for (guint i = 0; i < count; i++) {
        if (weft_xml_class_matches(class, transitions[i].selector))
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_handled(const WeftXmlProgram *program, const WeftXmlClass *class)
{
    for (guint i = 0; i < program->n_handlers; i++) {
        if (weft_xml_class_matches(class, program->handlers[i].selector))
            return TRUE;
    }
    for (const WeftXmlFsm *fsm = program->fsms; fsm != NULL && fsm < program->fsms + program->n_fsms; fsm++) {
        if (fsm->n_preconditions > 0 && !matches_any(class, fsm->preconditions, fsm->n_preconditions))
            continue;
        for (guint i = 0; i < fsm->n_states; i++) {
            if (matches_any(class, fsm->states[i].transitions, fsm->states[i].n_transitions))
                return TRUE;
        }
    }
    return FALSE;
}

WeftXmlFit
weft_xml_analysis_fit(const WeftXmlAnalysis *analysis, const WeftStore *store)
{
    g_autoptr(WeftArena) arena = weft_arena_new();
    gboolean has_events = FALSE, fits = analysis->trace_types[0] == NULL;

    for (guint i = 0; i < weft_store_get_n_classes(store) && !has_events; i++) {
        WeftXmlClass class = weft_xml_class_make(store, i, arena);

        has_events = is_handled(analysis->program, &class);
    }
    for (guint i = 0; analysis->trace_types[i] != NULL && has_events && !fits; i++)
        fits = has_type(store, analysis->trace_types[i]);
    return !has_events ? WEFT_XML_NO_EVENTS : fits ? WEFT_XML_FITS : WEFT_XML_WRONG_TYPE;
}
