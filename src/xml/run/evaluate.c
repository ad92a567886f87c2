/* The inner loop of the language: values, paths, conditions and changes. They share a file so that they inline. */
#include "order.h"
#include "run-state.h"

static inline G_ALWAYS_INLINE WeftXmlValue
read_field(WeftXmlRun *run, const WeftXmlExpr *expr)
{
    const WeftXmlColumn *column = &run->group->columns[expr->field];
    const WeftXmlReading *source = run->source;

    run->tallies[expr->site].hits++;
    if (G_LIKELY(column->chunk_serial == source->chunk_serial)) {
        if (column->kind == WEFT_XML_FIELD_INTEGER)
            return weft_xml_value_of(WEFT_XML_LONG, weft_column_get_signed(&column->column, run->row));
        if (column->kind == WEFT_XML_FIELD_CPU && (gint64)source->chunk.cpus.min >= 0)
            return weft_xml_value_of(WEFT_XML_INT, weft_column_get_signed(&source->chunk.cpus, run->index));
        if (column->kind == WEFT_XML_FIELD_STRING) {
            guint64 id = weft_column_get(&column->column, run->row);

            return (WeftXmlValue){WEFT_XML_TEXT, id < source->chunk.strings.count ? (guint32)id : 0,
                                  .text = weft_strings_get(&source->chunk.strings, id)};
        }
    }

    WeftXmlValue value = weft_xml_read_rare_field(run, expr->field, expr->site);

    run->tallies[expr->site].misses += value.kind == WEFT_XML_NULL;
    return value;
}

static WeftXmlValue query(WeftXmlRun *run, const WeftXmlExpr *expr);

/* The leaves, which most values are, without a call. */
static inline G_ALWAYS_INLINE WeftXmlValue
evaluate(WeftXmlRun *run, const WeftXmlExpr *expr)
{
    if (expr->kind == WEFT_XML_EXPR_CONSTANT)
        return expr->constant;
    if (expr->kind == WEFT_XML_EXPR_STRING)
        return weft_xml_get_constant(run, expr->string);
    if (expr->kind == WEFT_XML_EXPR_FIELD)
        return read_field(run, expr);
    return expr->kind == WEFT_XML_EXPR_QUERY ? query(run, expr) : weft_xml_evaluate(run, expr);
}

static inline G_ALWAYS_INLINE WeftAttribute
take_step(WeftXmlRun *run, WeftAttribute from, const WeftXmlExpr *step, guint site)
{
    if (G_UNLIKELY(step == NULL))
        return weft_xml_take_slot(run, from, site);
    if (step->kind == WEFT_XML_EXPR_STRING)
        return weft_xml_get_child(run, from, weft_xml_get_constant(run, step->string), site);

    WeftXmlValue name = evaluate(run, step);

    if (G_LIKELY(weft_xml_is_integer(name)))
        return weft_xml_get_child(run, from, weft_xml_value_of(WEFT_XML_LONG, name.integer), site);
    name = weft_xml_settle(run, name, site);
    return name.kind != WEFT_XML_NULL ? weft_xml_get_child(run, from, name, site) : WEFT_XML_NO_NODE;
}

static inline G_ALWAYS_INLINE WeftAttribute
walk(WeftXmlRun *run, const WeftXmlPath *path)
{
    WeftAttribute at = path->starts_at_scenario ? run->scenario_node : run->prefixes[path->index];
    gboolean has_prefix = !path->starts_at_scenario && at != WEFT_XML_NO_NODE;
    guint next = has_prefix ? path->n_constant_steps : 0;

    for (; next < path->n_steps; next++) {
        at = take_step(run, at, path->steps[next], path->site);
        if (at == WEFT_XML_NO_NODE)
            break;
        if (G_UNLIKELY(!has_prefix) && next + 1 == path->n_constant_steps)
            run->prefixes[path->index] = at;
    }
    return at;
}

WeftAttribute
weft_xml_walk(WeftXmlRun *run, const WeftXmlPath *path)
{
    return walk(run, path);
}

static inline G_ALWAYS_INLINE WeftAttribute
find_to_read(WeftXmlRun *run, const WeftXmlExpr *expr)
{
    WeftAttribute attribute = walk(run, expr->path);
    WeftXmlTally *tally = &run->tallies[expr->site];

    tally->hits++;
    if (G_UNLIKELY((run->tree.nodes[attribute].flags & WEFT_XML_NODE_WRITTEN) == 0)) {
        tally->misses++;
        tally->unwritten = attribute != WEFT_XML_NO_NODE ? attribute : tally->unwritten;
    }
    return attribute;
}

static WeftXmlValue
query(WeftXmlRun *run, const WeftXmlExpr *expr)
{
    return weft_xml_read(run, find_to_read(run, expr));
}

static WeftXmlValue
peek(WeftXmlRun *run, const WeftXmlExpr *expr)
{
    WeftAttribute stack = find_to_read(run, expr);
    gint64 depth = weft_xml_get_depth(run, stack, expr->site);

    run->has_faulted |= depth < 0;
    if (depth <= 0)
        return weft_xml_null();
    return weft_xml_read(run, weft_xml_get_child(run, stack, weft_xml_value_of(WEFT_XML_INT, depth), expr->site));
}

WeftXmlValue
weft_xml_evaluate(WeftXmlRun *run, const WeftXmlExpr *expr)
{
    switch (expr->kind) {
    case WEFT_XML_EXPR_QUERY:
        return query(run, expr);
    case WEFT_XML_EXPR_EVENT_NAME:
        return weft_xml_value_of(WEFT_XML_STRING, run->group->plan->name);
    case WEFT_XML_EXPR_PEEK:
        return peek(run, expr);
    case WEFT_XML_EXPR_SCRIPT:
        return weft_xml_call_script(run, expr);
    case WEFT_XML_EXPR_MAP:
        return weft_xml_map(run, expr->mapping, evaluate(run, expr->operand));
    case WEFT_XML_EXPR_CONVERT:
        return weft_xml_convert(run, evaluate(run, expr->operand), expr->target, expr->site);
    case WEFT_XML_EXPR_FIELD:
        return read_field(run, expr);
    default:
        return expr->kind == WEFT_XML_EXPR_STRING ? weft_xml_get_constant(run, expr->string) : expr->constant;
    }
}

static inline gboolean
is_outcome(const WeftXmlCondition *condition, gint64 left, gint64 right)
{
    return (condition->outcomes >> (1 + WEFT_COMPARE(left, right)) & 1) != 0;
}

static inline gboolean
compare(WeftXmlRun *run, const WeftXmlCondition *condition)
{
    weft_xml_begin_step(run);

    WeftXmlValue left = evaluate(run, condition->left);
    WeftXmlValue right = evaluate(run, condition->right);

    if (G_UNLIKELY(run->has_faulted))
        return FALSE;
    if (weft_xml_is_integer(left) && weft_xml_is_integer(right))
        return is_outcome(condition, left.integer, left.kind == WEFT_XML_INT ? (gint32)right.bits : right.integer);
    return (condition->outcomes & weft_xml_compare(run, condition, left, right)) != 0;
}

static gboolean
has_elapsed(WeftXmlRun *run, const WeftXmlCondition *condition)
{
    WeftXmlValue since = weft_xml_read(run, weft_xml_walk(run, condition->left->path));
    gint64 elapsed_ns = 0;

    return weft_xml_is_integer(since) && !__builtin_sub_overflow(run->now_ns, since.integer, &elapsed_ns) &&
           is_outcome(condition, elapsed_ns, condition->low_ns);
}

gboolean
weft_xml_holds(WeftXmlRun *run, const WeftXmlCondition *condition)
{
    switch (condition->kind) {
    case WEFT_XML_COMPARE:
        return compare(run, condition);
    case WEFT_XML_NOT:
        return !weft_xml_holds(run, condition->operands[0]);
    case WEFT_XML_TEST:
        if (!weft_xml_holds(run, condition->operands[0]))
            return FALSE;
        run->tallies[condition->site].hits++;
        return TRUE;
    case WEFT_XML_IN_RANGE:
        return run->now_ns >= condition->low_ns && run->now_ns <= condition->high_ns;
    case WEFT_XML_ELAPSED:
        return has_elapsed(run, condition);
    default:
        for (guint i = 0; i < condition->n_operands; i++) {
            if (weft_xml_holds(run, condition->operands[i]) == (condition->kind == WEFT_XML_ANY))
                return condition->kind == WEFT_XML_ANY;
        }
        return condition->kind == WEFT_XML_ALL;
    }
}

static gint64
evaluate_time(WeftXmlRun *run, const WeftXmlExpr *expr)
{
    char buffer[WEFT_XML_NUMBER_TEXT_SIZE];
    WeftXmlValue time = weft_xml_evaluate(run, expr);

    if (!weft_xml_is_number(time)) {
        const char *text = weft_xml_get_text(run, time, buffer);

        if (!weft_xml_parse_number(text, WEFT_XML_LONG, &time) && !weft_xml_parse_number(text, WEFT_XML_DOUBLE, &time))
            return run->now_ns;
    }
    return weft_xml_convert_number(time, WEFT_XML_LONG).integer;
}

static inline WeftXmlValue
add_open_value(WeftXmlRun *run, const WeftXmlChange *change, WeftAttribute attribute, WeftXmlValue value)
{
    WeftXmlValue open = weft_xml_read(run, attribute);

    if (open.kind == WEFT_XML_NULL || !weft_xml_is_number(value))
        return value;
    if (G_UNLIKELY(open.kind != value.kind)) {
        weft_xml_run_fault(run, WEFT_XML_FAULT_BAD_INCREMENT, change->site, attribute);
        run->has_faulted = TRUE;
        return value;
    }
    if (value.kind == WEFT_XML_DOUBLE)
        return weft_xml_double(open.real + value.real);
    value.bits += open.bits;
    return value.kind == WEFT_XML_INT ? weft_xml_value_of(WEFT_XML_INT, (gint32)value.bits) : value;
}

/* Everything but a plain write at the event's own time. */
static G_NO_INLINE void
finish_assignment(WeftXmlRun *run, const WeftXmlChange *change, WeftAttribute attribute, WeftXmlValue value)
{
    gint64 time_ns = change->time != NULL ? evaluate_time(run, change->time) : run->now_ns;
    gint64 n_times = change->kind == WEFT_XML_POP_ALL ? weft_xml_get_depth(run, attribute, change->site) : 1;

    if (change->deletes && (run->tree.nodes[attribute].flags & WEFT_XML_NODE_PARENT) != 0)
        weft_xml_run_fault(run, WEFT_XML_FAULT_DELETE_KEEPS_CHILDREN, change->site, attribute);
    for (; n_times > 0 && !run->has_faulted; n_times--) {
        if (change->kind == WEFT_XML_UPDATE)
            weft_xml_update(run, attribute, value, change->site);
        else if (time_ns > run->now_ns)
            weft_xml_queue(run, change, attribute, time_ns, value);
        else if (change->kind == WEFT_XML_PUSH)
            weft_xml_push(run, attribute, run->now_ns, value, change->site);
        else if (change->kind != WEFT_XML_WRITE)
            weft_xml_pop(run, attribute, run->now_ns, change->site);
        else if (time_ns == run->now_ns)
            weft_xml_write(run, attribute, time_ns, value, change->site);
        else
            weft_xml_run_fault(run, WEFT_XML_FAULT_TIME_IN_PAST, change->site, attribute);
    }
}

static inline void
count_null(WeftXmlRun *run, const WeftXmlChange *change, WeftAttribute attribute)
{
    const WeftXmlNode *node = &run->tree.nodes[attribute];

    if (change->erases && (node->fixed_kind != WEFT_XML_NULL || node->kind != WEFT_XML_NULL))
        return;
    run->tallies[change->site].misses++;
    run->tallies[change->site].unwritten = attribute;
}

static inline void
assign(WeftXmlRun *run, const WeftXmlChange *change)
{
    weft_xml_begin_step(run);

    WeftAttribute attribute = walk(run, change->path);

    if (attribute == WEFT_XML_NO_NODE)
        return;

    WeftXmlValue value = weft_xml_settle(run, evaluate(run, change->value), change->site);

    if (change->increments)
        value = add_open_value(run, change, attribute, value);
    if (G_UNLIKELY(run->has_faulted | run->is_stopped))
        return;
    run->tallies[change->site].hits++;
    if (value.kind == WEFT_XML_NULL)
        count_null(run, change, attribute);
    if (G_LIKELY(change->kind == WEFT_XML_WRITE && change->time == NULL && !change->deletes))
        weft_xml_write(run, attribute, run->now_ns, value, change->site);
    else
        finish_assignment(run, change, attribute, value);
}

void
weft_xml_execute(WeftXmlRun *run, const WeftXmlChange *change)
{
    const WeftXmlChange *const *next = &change, *const *end = next + 1;

    if (change->kind == WEFT_XML_BLOCK) {
        next = change->changes;
        end = next + change->n_changes;
    }
    for (; next < end; next++) {
        const WeftXmlChange *step = *next;

        while (step != NULL && step->kind == WEFT_XML_IF) {
            gboolean holds = weft_xml_holds(run, step->condition);

            run->tallies[step->site].hits++;
            run->tallies[step->site].misses += !holds;
            step = holds ? step->then : step->otherwise;
        }
        if (step == NULL)
            continue;
        if (G_LIKELY(step->kind < WEFT_XML_IF))
            assign(run, step);
        else if (step->kind == WEFT_XML_EMIT)
            weft_xml_emit_segment(run, step);
        else
            weft_xml_execute(run, step);
    }
}
