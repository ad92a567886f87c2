/* babeltrace-library.h: libbabeltrace2, loaded on first use, so that a start without it pays nothing for it. */
#pragma once

#include <babeltrace2/babeltrace.h>
#include <glib.h>

/* Each without its "bt_". */
#define WEFT_BABELTRACE_FUNCTIONS(F)                                                                                   \
    F(clock_class_create)                                                                                              \
    F(clock_class_cycles_to_ns_from_origin)                                                                            \
    F(clock_class_get_frequency)                                                                                       \
    F(clock_class_get_uuid)                                                                                            \
    F(clock_class_put_ref)                                                                                             \
    F(clock_class_set_name)                                                                                            \
    F(clock_class_set_offset)                                                                                          \
    F(clock_class_set_uuid)                                                                                            \
    F(clock_snapshot_get_ns_from_origin)                                                                               \
    F(component_class_source_create)                                                                                   \
    F(component_class_source_put_ref)                                                                                  \
    F(component_class_source_set_initialize_method)                                                                    \
    F(component_filter_borrow_input_port_by_index_const)                                                               \
    F(component_filter_borrow_output_port_by_index_const)                                                              \
    F(component_sink_borrow_input_port_by_index_const)                                                                 \
    F(component_source_borrow_output_port_by_index_const)                                                              \
    F(component_source_get_output_port_count)                                                                          \
    F(current_thread_take_error)                                                                                       \
    F(error_borrow_cause_by_index)                                                                                     \
    F(error_cause_get_message)                                                                                         \
    F(error_get_cause_count)                                                                                           \
    F(error_release)                                                                                                   \
    F(event_borrow_class_const)                                                                                        \
    F(event_borrow_common_context_field_const)                                                                         \
    F(event_borrow_packet_const)                                                                                       \
    F(event_borrow_payload_field)                                                                                      \
    F(event_borrow_payload_field_const)                                                                                \
    F(event_borrow_specific_context_field)                                                                             \
    F(event_borrow_specific_context_field_const)                                                                       \
    F(event_class_borrow_payload_field_class_const)                                                                    \
    F(event_class_borrow_specific_context_field_class_const)                                                           \
    F(event_class_borrow_stream_class_const)                                                                           \
    F(event_class_create)                                                                                              \
    F(event_class_get_name)                                                                                            \
    F(event_class_put_ref)                                                                                             \
    F(event_class_set_name)                                                                                            \
    F(event_class_set_payload_field_class)                                                                             \
    F(event_class_set_specific_context_field_class)                                                                    \
    F(field_array_borrow_element_field_by_index)                                                                       \
    F(field_array_borrow_element_field_by_index_const)                                                                 \
    F(field_array_dynamic_set_length)                                                                                  \
    F(field_array_get_length)                                                                                          \
    F(field_class_array_borrow_element_field_class_const)                                                              \
    F(field_class_array_dynamic_create)                                                                                \
    F(field_class_array_static_create)                                                                                 \
    F(field_class_enumeration_get_mapping_count)                                                                       \
    F(field_class_enumeration_mapping_get_label)                                                                       \
    F(field_class_enumeration_signed_add_mapping)                                                                      \
    F(field_class_enumeration_signed_borrow_mapping_by_index_const)                                                    \
    F(field_class_enumeration_signed_create)                                                                           \
    F(field_class_enumeration_signed_mapping_borrow_ranges_const)                                                      \
    F(field_class_enumeration_unsigned_add_mapping)                                                                    \
    F(field_class_enumeration_unsigned_borrow_mapping_by_index_const)                                                  \
    F(field_class_enumeration_unsigned_create)                                                                         \
    F(field_class_enumeration_unsigned_mapping_borrow_ranges_const)                                                    \
    F(field_class_get_type)                                                                                            \
    F(field_class_integer_get_field_value_range)                                                                       \
    F(field_class_integer_get_preferred_display_base)                                                                  \
    F(field_class_integer_set_field_value_range)                                                                       \
    F(field_class_integer_set_preferred_display_base)                                                                  \
    F(field_class_integer_signed_create)                                                                               \
    F(field_class_integer_unsigned_create)                                                                             \
    F(field_class_put_ref)                                                                                             \
    F(field_class_real_double_precision_create)                                                                        \
    F(field_class_real_single_precision_create)                                                                        \
    F(field_class_string_create)                                                                                       \
    F(field_class_structure_append_member)                                                                             \
    F(field_class_structure_borrow_member_by_index_const)                                                              \
    F(field_class_structure_create)                                                                                    \
    F(field_class_structure_get_member_count)                                                                          \
    F(field_class_structure_member_borrow_field_class_const)                                                           \
    F(field_class_structure_member_get_name)                                                                           \
    F(field_class_variant_borrow_option_by_index_const)                                                                \
    F(field_class_variant_create)                                                                                      \
    F(field_class_variant_get_option_count)                                                                            \
    F(field_class_variant_option_borrow_field_class_const)                                                             \
    F(field_class_variant_option_get_name)                                                                             \
    F(field_class_variant_with_selector_field_integer_unsigned_append_option)                                          \
    F(field_get_class_type)                                                                                            \
    F(field_integer_signed_get_value)                                                                                  \
    F(field_integer_signed_set_value)                                                                                  \
    F(field_integer_unsigned_get_value)                                                                                \
    F(field_integer_unsigned_set_value)                                                                                \
    F(field_real_double_precision_get_value)                                                                           \
    F(field_real_double_precision_set_value)                                                                           \
    F(field_real_single_precision_get_value)                                                                           \
    F(field_real_single_precision_set_value)                                                                           \
    F(field_string_append)                                                                                             \
    F(field_string_clear)                                                                                              \
    F(field_string_get_length)                                                                                         \
    F(field_string_get_value)                                                                                          \
    F(field_structure_borrow_member_field_by_index)                                                                    \
    F(field_structure_borrow_member_field_by_index_const)                                                              \
    F(field_structure_borrow_member_field_by_name_const)                                                               \
    F(field_variant_borrow_selected_option_field)                                                                      \
    F(field_variant_borrow_selected_option_field_const)                                                                \
    F(field_variant_get_selected_option_index)                                                                         \
    F(field_variant_select_option_by_index)                                                                            \
    F(graph_add_filter_component)                                                                                      \
    F(graph_add_simple_sink_component)                                                                                 \
    F(graph_add_sink_component)                                                                                        \
    F(graph_add_source_component)                                                                                      \
    F(graph_add_source_component_with_initialize_method_data)                                                          \
    F(graph_connect_ports)                                                                                             \
    F(graph_create)                                                                                                    \
    F(graph_put_ref)                                                                                                   \
    F(graph_run)                                                                                                       \
    F(integer_range_set_get_range_count)                                                                               \
    F(integer_range_set_signed_add_range)                                                                              \
    F(integer_range_set_signed_borrow_range_by_index_const)                                                            \
    F(integer_range_set_signed_create)                                                                                 \
    F(integer_range_set_signed_put_ref)                                                                                \
    F(integer_range_set_unsigned_add_range)                                                                            \
    F(integer_range_set_unsigned_borrow_range_by_index_const)                                                          \
    F(integer_range_set_unsigned_create)                                                                               \
    F(integer_range_set_unsigned_put_ref)                                                                              \
    F(integer_range_signed_get_lower)                                                                                  \
    F(integer_range_signed_get_upper)                                                                                  \
    F(integer_range_unsigned_get_lower)                                                                                \
    F(integer_range_unsigned_get_upper)                                                                                \
    F(message_discarded_events_borrow_beginning_default_clock_snapshot_const)                                          \
    F(message_discarded_events_borrow_end_default_clock_snapshot_const)                                                \
    F(message_discarded_events_borrow_stream_const)                                                                    \
    F(message_discarded_events_create_with_default_clock_snapshots)                                                    \
    F(message_discarded_events_get_count)                                                                              \
    F(message_discarded_events_set_count)                                                                              \
    F(message_discarded_packets_borrow_beginning_default_clock_snapshot_const)                                         \
    F(message_discarded_packets_borrow_end_default_clock_snapshot_const)                                               \
    F(message_discarded_packets_borrow_stream_const)                                                                   \
    F(message_discarded_packets_create_with_default_clock_snapshots)                                                   \
    F(message_discarded_packets_get_count)                                                                             \
    F(message_discarded_packets_set_count)                                                                             \
    F(message_event_borrow_default_clock_snapshot_const)                                                               \
    F(message_event_borrow_event)                                                                                      \
    F(message_event_borrow_event_const)                                                                                \
    F(message_event_create_with_packet_and_default_clock_snapshot)                                                     \
    F(message_get_type)                                                                                                \
    F(message_iterator_class_create)                                                                                   \
    F(message_iterator_class_put_ref)                                                                                  \
    F(message_iterator_next)                                                                                           \
    F(message_packet_beginning_borrow_packet_const)                                                                    \
    F(message_packet_beginning_create_with_default_clock_snapshot)                                                     \
    F(message_packet_end_create_with_default_clock_snapshot)                                                           \
    F(message_put_ref)                                                                                                 \
    F(message_stream_beginning_borrow_stream_const)                                                                    \
    F(message_stream_beginning_create)                                                                                 \
    F(message_stream_end_borrow_stream_const)                                                                          \
    F(message_stream_end_create)                                                                                       \
    F(packet_borrow_context_field)                                                                                     \
    F(packet_borrow_context_field_const)                                                                               \
    F(packet_borrow_stream_const)                                                                                      \
    F(packet_create)                                                                                                   \
    F(packet_put_ref)                                                                                                  \
    F(plugin_borrow_filter_component_class_by_name_const)                                                              \
    F(plugin_borrow_sink_component_class_by_name_const)                                                                \
    F(plugin_borrow_source_component_class_by_name_const)                                                              \
    F(plugin_find)                                                                                                     \
    F(plugin_put_ref)                                                                                                  \
    F(query_executor_create)                                                                                           \
    F(query_executor_put_ref)                                                                                          \
    F(query_executor_query)                                                                                            \
    F(self_component_get_data)                                                                                         \
    F(self_component_set_data)                                                                                         \
    F(self_component_source_add_output_port)                                                                           \
    F(self_message_iterator_borrow_component)                                                                          \
    F(stream_borrow_class_const)                                                                                       \
    F(stream_borrow_trace_const)                                                                                       \
    F(stream_class_borrow_default_clock_class_const)                                                                   \
    F(stream_class_borrow_event_common_context_field_class_const)                                                      \
    F(stream_class_borrow_packet_context_field_class_const)                                                            \
    F(stream_class_borrow_trace_class)                                                                                 \
    F(stream_class_create)                                                                                             \
    F(stream_class_discarded_events_have_default_clock_snapshots)                                                      \
    F(stream_class_discarded_packets_have_default_clock_snapshots)                                                     \
    F(stream_class_get_id)                                                                                             \
    F(stream_class_put_ref)                                                                                            \
    F(stream_class_set_assigns_automatic_stream_id)                                                                    \
    F(stream_class_set_default_clock_class)                                                                            \
    F(stream_class_set_packet_context_field_class)                                                                     \
    F(stream_class_set_supports_discarded_events)                                                                      \
    F(stream_class_set_supports_discarded_packets)                                                                     \
    F(stream_class_set_supports_packets)                                                                               \
    F(stream_create_with_id)                                                                                           \
    F(stream_put_ref)                                                                                                  \
    F(stream_set_name)                                                                                                 \
    F(trace_borrow_class)                                                                                              \
    F(trace_borrow_environment_entry_by_index_const)                                                                   \
    F(trace_class_create)                                                                                              \
    F(trace_class_put_ref)                                                                                             \
    F(trace_create)                                                                                                    \
    F(trace_get_environment_entry_count)                                                                               \
    F(trace_get_ref)                                                                                                   \
    F(trace_put_ref)                                                                                                   \
    F(trace_set_environment_entry_integer)                                                                             \
    F(trace_set_environment_entry_string)                                                                              \
    F(value_array_append_string_element)                                                                               \
    F(value_array_borrow_element_by_index_const)                                                                       \
    F(value_array_get_length)                                                                                          \
    F(value_get_type)                                                                                                  \
    F(value_integer_signed_get)                                                                                        \
    F(value_integer_unsigned_get)                                                                                      \
    F(value_map_borrow_entry_value_const)                                                                              \
    F(value_map_create)                                                                                                \
    F(value_map_insert_bool_entry)                                                                                     \
    F(value_map_insert_empty_array_entry)                                                                              \
    F(value_map_insert_string_entry)                                                                                   \
    F(value_put_ref)                                                                                                   \
    F(value_string_get)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): @name is a declarator */
#define WEFT_BABELTRACE_MEMBER(name) __typeof__(bt_##name) *name;

typedef struct {
    WEFT_BABELTRACE_FUNCTIONS(WEFT_BABELTRACE_MEMBER)
} WeftBabeltrace;

/* The library stays loaded for good. */
gboolean weft_babeltrace_load(WeftBabeltrace *self, GError **error);

/* Only among the system's own: the environment and the home folder are not searched. NULL if it is missing. */
const bt_plugin *weft_babeltrace_find_plugin(const WeftBabeltrace *self, const char *name);

/* Turns the library's latest error into "@path: cause". Returns FALSE. */
gboolean weft_babeltrace_fail(const WeftBabeltrace *self, const char *path, GError **error);

/* The first cause of the library's latest error, which is then cleared. */
char *weft_babeltrace_dup_cause(const WeftBabeltrace *self);
