/* Segments, and the stored fields that scenarios carry into them. */
#include "scenario.h"

#include "segments-writer.h"

/* In intervals: a segment has a cell in every column. */
#define SEGMENT_WEIGHT 16

static WeftAttribute
get_stored_field(WeftXmlRun *run, const WeftXmlNamedValue *field, guint site)
{
    WeftAttribute folder = weft_xml_get_child(run, run->scenario_node, run->scenarios->fields_word, site);

    return weft_xml_get_child(run, folder, weft_xml_get_constant(run, field->name), site);
}

/* Unlike a path, this makes nothing. */
static WeftXmlValue
read_stored_field(const WeftXmlRun *run, const WeftXmlNamedValue *field)
{
    const WeftPairTable *children = &run->tree.children;
    WeftXmlValue word = run->scenarios->fields_word, name = weft_xml_get_constant(run, field->name);
    WeftAttribute folder = weft_pair_table_get(children, weft_xml_child_owner(run->scenario_node, word), word.bits);

    return weft_xml_read(run, folder != 0 ? weft_pair_table_get(children, weft_xml_child_owner(folder, name), name.bits)
                                          : 0);
}

void
weft_xml_save_fields(WeftXmlRun *run, guint site)
{
    for (guint i = 0; i < run->program->n_stored_fields; i++) {
        const WeftXmlNamedValue *field = &run->program->stored_fields[i];

        if (!weft_xml_event_has_field(run, field->value->field))
            continue;
        weft_xml_begin_step(run);

        WeftXmlValue value = weft_xml_settle(run, weft_xml_evaluate(run, field->value), site);

        weft_xml_write(run, get_stored_field(run, field, site), run->now_ns, value, site);
    }
}

void
weft_xml_clear_fields(WeftXmlRun *run, guint site)
{
    for (guint i = 0; i < run->program->n_stored_fields; i++) {
        const WeftXmlNamedValue *field = &run->program->stored_fields[i];

        if (read_stored_field(run, field).kind != WEFT_XML_NULL)
            weft_xml_write(run, get_stored_field(run, field, site), run->now_ns, weft_xml_null(), site);
    }
}

static WeftXmlValue
evaluate_part(WeftXmlRun *run, const WeftXmlExpr *expr, guint site)
{
    weft_xml_begin_step(run);
    return expr != NULL ? weft_xml_settle(run, weft_xml_evaluate(run, expr), site) : weft_xml_null();
}

static gint64
clamp_time(gint64 time_ns)
{
    return CLAMP(time_ns, -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);
}

static WeftRange
evaluate_range(WeftXmlRun *run, const WeftXmlSegment *segment, guint site)
{
    WeftXmlValue begin = evaluate_part(run, segment->begin, site);
    WeftXmlValue end = evaluate_part(run, segment->end != NULL ? segment->end : segment->duration, site);
    gint64 start_ns =
        weft_xml_is_integer(begin) ? clamp_time(begin.integer) : run->tree.nodes[run->scenario->start_node].since_ns;
    gint64 end_ns = weft_xml_is_integer(end)
                        ? clamp_time(clamp_time(end.integer) + (segment->end != NULL ? 0 : start_ns))
                        : G_MININT64;

    return (WeftRange){start_ns, end_ns >= start_ns ? end_ns : MAX(run->now_ns, start_ns)};
}

static void
set_field(WeftXmlRun *run, guint name, WeftXmlValue value)
{
    if (run->out == NULL)
        return;

    WeftSegmentsWriter *writer = weft_results_writer_get_segments(run->out);

    if (run->segment_fields[name] == 0)
        run->segment_fields[name] = weft_segments_writer_add_field(writer, run->program->strings[name]) + 1;
    if (value.kind != WEFT_XML_NULL)
        weft_segments_writer_set(writer, run->segment_fields[name] - 1, weft_xml_to_datum(value));
}

void
weft_xml_emit_segment(WeftXmlRun *run, const WeftXmlChange *change)
{
    const WeftXmlSegment *segment = change->segment;
    char buffer[WEFT_XML_NUMBER_TEXT_SIZE];
    WeftXmlValue name = evaluate_part(run, segment->name, change->site);
    WeftRange range = evaluate_range(run, segment, change->site);

    if (name.kind != WEFT_XML_STRING)
        name.bits = weft_xml_intern_text(run, weft_xml_format(name, buffer), change->site);
    weft_xml_run_flush_if_full(run);
    if (run->is_stopped)
        return;
    if (run->out != NULL)
        weft_segments_writer_add(weft_results_writer_get_segments(run->out), range, (guint32)name.bits);
    run->n_unflushed += SEGMENT_WEIGHT;
    for (guint i = 0; i < segment->n_fields; i++)
        set_field(run, segment->fields[i].name, evaluate_part(run, segment->fields[i].value, change->site));
    for (guint i = 0; i < run->program->n_stored_fields; i++) {
        WeftXmlValue value = read_stored_field(run, &run->program->stored_fields[i]);

        if (value.kind != WEFT_XML_NULL)
            set_field(run, run->program->stored_fields[i].name, value);
    }
}
