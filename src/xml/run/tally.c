#include "run-state.h"

#include "errors.h"

#include <glib/gi18n-lib.h>

char *
weft_xml_fault_kind_dup_text(WeftXmlFaultKind kind)
{
    switch (kind) {
    case WEFT_XML_FAULT_TYPE_CHANGED:
        return g_strdup(_("the value's type differs from the attribute's first, which Trace Compass refuses"));
    case WEFT_XML_FAULT_NOT_A_NUMBER:
        return g_strdup(_("the text is not a number of the type asked for, so the step was skipped"));
    case WEFT_XML_FAULT_NOT_A_STACK:
        return g_strdup(_("the attribute does not hold the depth of a stack, so the step was skipped"));
    case WEFT_XML_FAULT_STACK_TOO_DEEP:
        return g_strdup_printf(_("the stack is %d deep, so the push was skipped"), WEFT_XML_MAX_STACK_DEPTH);
    case WEFT_XML_FAULT_BAD_INCREMENT:
        return g_strdup(_("the increment's type differs from the attribute's, so it was skipped"));
    case WEFT_XML_FAULT_TIME_IN_PAST:
        return g_strdup(_("the future time is before the event, so the change was dropped"));
    case WEFT_XML_FAULT_TIME_TOO_FAR:
        return g_strdup(_("the future time is out of range, so the change was dropped"));
    case WEFT_XML_FAULT_ORDERED_AS_TEXT:
        return g_strdup(
            _("the values were ordered as text, which happens unless an integer is compared with a number"));
    case WEFT_XML_FAULT_DELETE_KEEPS_CHILDREN:
        return g_strdup(_("“delete” leaves the attribute's children as they are"));
    case WEFT_XML_FAULT_SCRIPT_FAILED:
        return g_strdup(_("the script used a method on null or on the wrong type, and gave null"));
    case WEFT_XML_FAULT_TEXT_TOO_LONG:
        return g_strdup_printf(_("the value needed over %d KiB of text, and gave null"), WEFT_XML_SCRATCH_KIB);
    case WEFT_XML_REFUSAL_ATTRIBUTES:
        return g_strdup_printf(
            _("the analysis was stopped at %d attributes; does a path use a value that never repeats?"),
            WEFT_XML_MAX_ATTRIBUTES);
    case WEFT_XML_REFUSAL_SCENARIOS:
        return g_strdup_printf(_("the analysis was stopped at %d unfinished scenarios; can they reach a final state?"),
                               WEFT_XML_MAX_SCENARIOS);
    case WEFT_XML_REFUSAL_FUTURES:
        return g_strdup_printf(_("the analysis was stopped at %d changes waiting for their future time"),
                               WEFT_XML_MAX_FUTURES);
    case WEFT_XML_REFUSAL_STRINGS:
        return g_strdup_printf(_("the analysis was stopped at %d MiB of distinct strings"), WEFT_XML_MAX_STRINGS_MIB);
    default:
        return g_strdup(_("the analysis was stopped because each event has to be tried on thousands of scenarios; "
                          "give the transitions a test that compares an attribute of #CurrentScenario with a field"));
    }
}

static void
refuse(WeftXmlRun *run, WeftXmlFaultKind kind, guint site)
{
    g_autofree char *reason = weft_xml_fault_kind_dup_text(kind);
    WeftXmlDiagnostic diagnostic = {WEFT_XML_ERROR, (char *)run->analysis->file_name, run->program->sites[site].place,
                                    reason};
    g_autofree char *text = weft_xml_diagnostic_dup_text(&diagnostic);

    run->failure = g_error_new_literal(WEFT_ERROR, WEFT_ERROR_BAD_INPUT, text);
    run->is_stopped = TRUE;
}

void
weft_xml_run_fault(WeftXmlRun *run, WeftXmlFaultKind kind, guint site, WeftAttribute attribute)
{
    WeftXmlTally *tally = &run->tallies[site];

    if (run->is_stopped)
        return;
    for (guint32 number = tally->first_fault; number != 0;) {
        WeftXmlFault *known = &g_array_index(run->faults, WeftXmlFault, number - 1);

        if (known->kind == kind) {
            known->count++;
            return;
        }
        number = known->next;
    }

    WeftXmlFault fault = {kind, site, 1, run->now_ns, attribute, tally->first_fault};

    g_array_append_val(run->faults, fault);
    tally->first_fault = run->faults->len;
    if (kind >= WEFT_XML_REFUSAL_ATTRIBUTES)
        refuse(run, kind, site);
}

void
weft_xml_run_publish(WeftXmlRun *self)
{
    weft_xml_machines_count(self);
    for (guint i = 0; i < self->program->n_sites; i++) {
        if (self->program->sites[i].kind == WEFT_XML_SITE_READ &&
            (self->tree.nodes[self->tallies[i].unwritten].flags & WEFT_XML_NODE_WRITTEN) != 0)
            self->tallies[i].unwritten = WEFT_ATTRIBUTE_ROOT;
    }
    weft_results_writer_set_records(self->out, WEFT_XML_RECORD_TALLIES, (const guint8 *)self->tallies,
                                    self->program->n_sites * sizeof *self->tallies);
    weft_results_writer_set_records(self->out, WEFT_XML_RECORD_FAULTS, (const guint8 *)self->faults->data,
                                    self->faults->len * sizeof(WeftXmlFault));
}
