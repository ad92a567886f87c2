/* slice-vocabulary.h: the events in which any reader tells of slices, flows, counters and samples.
 *
 * Analyses know them by the names of their class and fields alone, so a reader makes its own classes, and may add
 * fields. A field in [brackets] may be left out. Integers are of either sign.
 *
 * ftrace's funcgraph_entry and funcgraph_exit are taken as they are. */
#pragma once

/* Contexts, for all of them. Without a tid, the thread is whoever a kernel trace has on the event's CPU; failing that,
 * each CPU stands for a thread. */
#define WEFT_SLICE_TID "tid"
#define WEFT_SLICE_PID "pid"           /* optional; negative if not known */
#define WEFT_SLICE_PROCNAME "procname" /* optional: the thread's name at the time */
#define WEFT_SLICE_PROCESS "process"   /* optional: the process's, where it has no true pid */

/* Payload fields. */
#define WEFT_SLICE_NAME "name"
#define WEFT_SLICE_CATEGORY "category"
#define WEFT_SLICE_LIBRARY "library" /* the binary that a function is in */
#define WEFT_SLICE_ARGS "args"       /* of any kind, for the details of a slice */
#define WEFT_SLICE_DURATION "duration_ns"
#define WEFT_SLICE_CYCLES "cycles" /* that the thread has spent since its last begin or end */
#define WEFT_SLICE_ID "id"         /* a string */
#define WEFT_SLICE_TRACK "track"
#define WEFT_SLICE_VALUE "value"   /* an integer or a float */
#define WEFT_SLICE_VALUES "values" /* a structure of such, one for each of several series */

/* A key of the environment: how long after the last event the last complete slice ends. */
#define WEFT_SLICE_OVERHANG "overhang_ns"

/* What a thread does, nested as calls are. All take [category], [library], [args] and [cycles].
 *
 * An end closes the innermost open begin of its name; with no name, or with no such begin, the innermost. Where none
 * is open, an end with a name closes a call that began before the trace. */
#define WEFT_SLICE_BEGIN "slice:begin"       /* name */
#define WEFT_SLICE_END "slice:end"           /* [name] */
#define WEFT_SLICE_COMPLETE "slice:complete" /* name, duration_ns; at its start. Those of one time go in any order. */
#define WEFT_SLICE_INSTANT "slice:instant"   /* name */

/* Work of a process that is tied to no thread. Events with the same pid, category and id nest as slices do. They are
 * shown on the track that the outermost names, or else on one called as it is. All take [category], [args], [track]. */
#define WEFT_ASYNC_BEGIN "async:begin"     /* name, id */
#define WEFT_ASYNC_END "async:end"         /* [name], id */
#define WEFT_ASYNC_INSTANT "async:instant" /* name, id */

/* An arrow leads from each event to the next with the same category and id. All take [name] and [category]. */
#define WEFT_FLOW_BEGIN "flow:begin" /* id */
#define WEFT_FLOW_STEP "flow:step"   /* id; it begins a flow if none is under way */
#define WEFT_FLOW_END "flow:end"     /* id */

/* A slice may also carry flows: their ids, with commas between. */
#define WEFT_SLICE_FLOWS "flows"             /* as steps */
#define WEFT_SLICE_ENDED_FLOWS "ended_flows" /* as ends */

/* A quantity of a process, which holds until its next event. */
#define WEFT_COUNTER "counter:value" /* name, value; or name, values */

/* The last one holds for the whole trace. */
#define WEFT_NAME_OF_THREAD "metadata:thread_name"   /* name */
#define WEFT_NAME_OF_PROCESS "metadata:process_name" /* name */

/* An event of any class is a sample if it has a call chain among its contexts: names, outermost first, with a
 * separator between them. A separator within a name is to be written as a colon. Samples of classes that differ in
 * name are never added up. Where they have no times, WeftTraceInfo.has_clock is FALSE. They need no tid. */
#define WEFT_SAMPLE "sample" /* for a class that has no better name */
#define WEFT_SAMPLE_CHAIN "call_chain"
#define WEFT_SAMPLE_SEPARATOR ';'
#define WEFT_SAMPLE_LIBRARIES "call_chain_libraries" /* optional: the binary of each frame, likewise */
#define WEFT_SAMPLE_WEIGHT "weight"                  /* optional: how many it stands for, such as a period in cycles */
#define WEFT_SAMPLE_WEIGHT_NS "weight_ns"            /* in its place, where that is a time */
