/* rules.h: the rules, in files under rules/. */
#pragma once

#include "findings.h"

extern const WeftRule weft_busy_polling_rule;
extern const WeftRule weft_cpu_saturation_rule;
extern const WeftRule weft_cpu_throttling_rule;
extern const WeftRule weft_fixed_sleep_rule;
extern const WeftRule weft_fork_chain_rule;
extern const WeftRule weft_gc_pauses_rule;
extern const WeftRule weft_idle_cpu_wait_rule;
extern const WeftRule weft_interrupt_storm_rule;
extern const WeftRule weft_lock_contention_rule;
extern const WeftRule weft_lost_events_rule;
extern const WeftRule weft_major_faults_rule;
extern const WeftRule weft_mpi_imbalance_rule;
extern const WeftRule weft_node_outage_rule;
extern const WeftRule weft_periodic_outliers_rule;
extern const WeftRule weft_priority_inversion_rule;
extern const WeftRule weft_round_trips_rule;
extern const WeftRule weft_slow_node_rule;
extern const WeftRule weft_slow_ramp_up_rule;
extern const WeftRule weft_slow_sync_rule;
extern const WeftRule weft_stolen_time_rule;
