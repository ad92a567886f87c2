/* Guests, their clocks and their vCPUs, against what the recorded machines said of themselves. */
#include "builtins.h"
#include "columns.h"
#include "loader.h"
#include "machines/machines.h"
#include "running.h"
#include "synchronization.h"

#define MS WEFT_NS_PER_MS

static const char *const guests[] = {"vm1", "vm2"};

typedef struct {
    WeftExperiment *experiment;
    WeftMachines *machines;
    GStrv truth;
} Recording;

static void
recording_clear(Recording *self)
{
    g_strfreev(self->truth);
    weft_machines_free(self->machines);
    weft_experiment_unref(self->experiment);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)

static Recording
open_recording(const char *folder)
{
    g_autoptr(WeftCatalog) catalog = weft_builtins_new_catalog();
    g_autofree char *path = g_build_filename(folder, "truth.txt", NULL), *text = NULL;
    WeftLoadRequest request = {(const char *[]){folder, NULL}, WEFT_ANALYSES(WEFT_MACHINE_ANALYSES), NULL, catalog};
    WeftExperiment *experiment = weft_experiment_load(&request, NULL, NULL);

    assert_non_null(experiment);
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return (Recording){experiment, weft_machines_new(experiment), g_strsplit(text, "\n", -1)};
}

static gint64
read_value(const char *line, const char *key)
{
    const char *place = strstr(line, key);

    assert_non_null(place);
    return g_ascii_strtoll(place + strlen(key), NULL, 10);
}

/* From the line that starts with @machine and @words, after @n_skipped such. */
static gint64
read_truth(const Recording *self, const char *machine, const char *words, guint n_skipped, const char *key)
{
    g_autofree char *prefix = g_strconcat(machine, " ", words, NULL);

    for (char **line = self->truth; *line != NULL; line++) {
        if (g_str_has_prefix(*line, prefix) && n_skipped-- == 0)
            return read_value(*line, key);
    }
    g_assert_not_reached();
}

/* The longest of the machine's traces. */
static const WeftTrace *
find_trace(const WeftExperiment *experiment, const char *name)
{
    const WeftTrace *found = NULL;

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        if (g_str_equal(weft_experiment_get_host(experiment, trace->host)->name, name) &&
            (found == NULL || weft_store_get_n_events(trace->store) > weft_store_get_n_events(found->store)))
            found = trace;
    }
    g_assert(found != NULL);
    return found;
}

static gint64
get_epoch(const Recording *self, const char *name)
{
    return weft_store_get_info(find_trace(weft_experiment_get_synchronization(self->experiment)->recorded, name)->store)
        ->clock_offset_ns;
}

/* A guest's TSC is the host's plus a known offset. Reading it beside the clock takes a little time. */
static void
expect_true_clock(const Recording *self, const char *name, const WeftHostClock *clock)
{
    g_autofree char *vcpu = g_strconcat("vcpu is vm=", name, NULL);
    gint64 tsc[2], host_ns[2];

    for (guint i = 0; i < 2; i++) {
        tsc[i] = read_truth(self, "host", "ledger clocks", i, "tsc=");
        host_ns[i] = read_truth(self, "host", "ledger clocks", i, "monotonic=") + get_epoch(self, "host");
    }
    for (guint i = 0; i < 2; i++) {
        gint64 ticks =
            read_truth(self, name, "ledger clocks", i, "tsc=") - read_truth(self, "host", vcpu, 0, "tsc_offset=");
        gint64 true_ns =
            host_ns[0] + (gint64)((__int128)(ticks - tsc[0]) * (host_ns[1] - host_ns[0]) / (tsc[1] - tsc[0]));
        gint64 own_ns = read_truth(self, name, "ledger clocks", i, "monotonic=") + get_epoch(self, name);

        assert_in_range(ABS(weft_clock_map_apply(&clock->map, own_ns) - true_ns), 0, clock->accuracy_ns + 1000);
    }
}

static void
expect_events_in_guest_time(const Recording *self, const WeftTrace *trace, gint64 accuracy_ns)
{
    WeftRange recorded = weft_trace_get_range(find_trace(self->experiment, "host"));
    guint n_checked = 0;

    for (guint number = 0; number < weft_store_get_n_chunks(trace->store); number++) {
        const WeftChunk *chunk = weft_store_get_chunk(trace->store, number);

        for (guint i = 0; i < chunk->n_events; i++) {
            const WeftVcpu *vcpu =
                weft_machines_find_cpu(self->machines, trace->host, (guint)weft_column_get(&chunk->cpus, i));
            gint64 time_ns = weft_column_get_signed(&chunk->times, i), totals_ns[WEFT_MAX_STATES];

            if (!weft_range_contains(recorded, time_ns))
                continue;
            weft_history_sum(vcpu->history, vcpu->state, (WeftRange){time_ns - accuracy_ns, time_ns + accuracy_ns + 1},
                             totals_ns);
            assert_true(weft_sum_states(totals_ns, WEFT_VCPU_STATES_IN_GUEST | 1u << WEFT_VCPU_UNKNOWN) > 0);
            n_checked += totals_ns[WEFT_VCPU_UNKNOWN] == 0;
        }
    }
    assert_true(n_checked > 500);
}

static void
expect_guests(const Recording *self, WeftCarrier carrier, gint64 accuracy_ns)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(self->experiment);

    for (gsize i = 0; i < G_N_ELEMENTS(guests); i++) {
        const WeftTrace *trace = find_trace(self->experiment, guests[i]);
        const WeftMachine *vm = weft_machines_get_for_host(self->machines, trace->host);
        const WeftHostClock *clock = &synchronization->clocks[trace->host];
        g_autofree char *vcpu = g_strconcat("vcpu is vm=", guests[i], NULL);

        assert_int_equal(vm->pid, read_truth(self, "host", vcpu, 0, "pid="));
        assert_int_equal(vm->n_vcpus, 2 - i);
        for (guint k = 0; k < vm->n_vcpus; k++)
            assert_int_equal(weft_machines_find_cpu(self->machines, trace->host, k)->tid,
                             read_truth(self, "host", vcpu, k, "tid="));
        assert_int_equal(clock->reference, vm->parent->host);
        assert_int_equal(weft_synchronization_get_carrier(synchronization, trace->host), carrier);
        assert_int_equal(clock->n_inversions, 0);
        assert_in_range(clock->accuracy_ns, 1, accuracy_ns);
        expect_true_clock(self, guests[i], clock);
        expect_events_in_guest_time(self, trace, clock->accuracy_ns);
    }
}

static void
expect_schedstat(const Recording *self, const char *line)
{
    g_autofree char *phase = g_strdup_printf("ledger phase phase=%c", strstr(line, "phase=")[strlen("phase=")]);
    gint64 epoch_ns = get_epoch(self, "host");
    WeftRange range = {read_truth(self, "host", phase, 0, "from=") + epoch_ns - 50 * MS,
                       read_truth(self, "host", phase, 0, "to=") + epoch_ns + 50 * MS};
    gint64 totals_ns[WEFT_MAX_STATES] = {0};

    for (guint i = 0; i < weft_machines_get_count(self->machines); i++) {
        const WeftMachine *vm = weft_machines_get(self->machines, i);

        for (guint k = 0; vm->depth == 1 && k < vm->n_vcpus; k++) {
            if (vm->vcpus[k].tid == read_value(line, "tid="))
                weft_history_sum(vm->vcpus[k].history, vm->vcpus[k].state, range, totals_ns);
        }
    }

    /* The kernel counts the way out of an idle CPU as running, where the trace shows waiting. */
    gint64 ran_ns = weft_sum_states(totals_ns, WEFT_VCPU_STATES_IN_GUEST | 1u << WEFT_VCPU_HYPERVISOR);
    gint64 slack_ns = totals_ns[WEFT_VCPU_IDLE] > 500 * MS ? 10 * MS : MS;

    assert_in_range(ABS(ran_ns - read_value(line, "ran_ns=")), 0, slack_ns);
    assert_in_range(ABS(weft_sum_states(totals_ns, WEFT_VCPU_STATES_RUNNABLE) - read_value(line, "waited_ns=")), 0,
                    slack_ns);
}

static const char *const recordings[] = {"virtual-machines", "virtual-machines-stock", "nested-vms"};

WEFT_TEST(recordings_match_their_truth)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (gsize i = 0; i < G_N_ELEMENTS(recordings); i++) {
        g_autofree char *folder = weft_sample_dup_path(recordings[i]);
        g_auto(Recording) recording = open_recording(folder);

        expect_guests(&recording, WEFT_CARRIER_HYPERCALLS, 20000);
        for (char **line = recording.truth; *line != NULL; line++) {
            if (g_str_has_prefix(*line, "host ledger schedstat"))
                expect_schedstat(&recording, *line);
        }
    }
}

WEFT_TEST(without_hypercalls_activity_ties_guests_and_sets_their_clocks)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (gsize i = 0; i < G_N_ELEMENTS(recordings); i++) {
        g_autofree char *folder = weft_sample_dup_path(recordings[i]);

        expect_output(run("cp -r %s . && sed -i s/vmsync_/masked_/g %s/vm?/kernel/metadata", folder, recordings[i]),
                      "");

        g_auto(Recording) recording = open_recording(recordings[i]);

        expect_guests(&recording, WEFT_CARRIER_ACTIVITY, 100000);
    }
    expect_output(run("$WEFT table clock-sync nested-vms --set guests=vm2:none 2>/dev/null" ONLY("host,method")),
                  "host,reference vm1,activity vm2,none ");

    /* The same workload on another day. */
    expect_output(
        run("$WEFT table clock-sync virtual-machines-stock/host virtual-machines/vm? 2>/dev/null" ONLY("method")),
        "none none none ");
}

WEFT_TEST(a_guest_in_a_guest_gets_only_the_time_that_it_ran)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *folder = weft_sample_dup_path("nested-vms");

    expect_output(
        run("$WEFT table machines %s --filter 'kind != \"container\"'" ONLY("machine,kind,parent,tid"), folder),
        "host,host,, vm1,vm,host, vm1/vcpu0,vcpu,vm1,212 vm1/vcpu1,vcpu,vm1,213 tiny-vm (230),nested-vm,vm1, "
        "tiny-vm (230)/vcpu0,vcpu,tiny-vm (230),230 vm2,vm,host, vm2/vcpu0,vcpu,vm2,224 ");
    expect_output(run("$WEFT table vm-exits %s --filter 'host == \"vm1\"'" ONLY("reason,count"), folder),
                  "interrupt,194 hlt,40 npf,1 ");

    /* Forty runs of 16 ms. */
    g_autofree char *text =
        steal_output(run("$WEFT table virtual-cpus %s --filter 'tid == 230'" ONLY("guest_ns"), folder));

    assert_in_range(g_ascii_strtoll(text, NULL, 10), 635 * MS, 660 * MS);
}

WEFT_TEST(containers_lie_in_their_machines)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *folder = weft_sample_dup_path("virtual-machines");

    expect_output(run("$WEFT table machines %s --filter 'kind == \"container\"'" ONLY("parent,depth,id,pid"), folder),
                  "vm1,2,4026532184,202 vm1,2,4026532185,246 vm2,2,4026532165,196 ");
}

WEFT_TEST(the_hierarchy_can_be_corrected)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *folder = weft_sample_dup_path("virtual-machines-stock");

    expect_output(
        run("$WEFT table machines %s --set 'guests=vm2:host/205, vm1:none' --filter 'kind == \"vm\"' 2>/dev/null" ONLY(
                "host,pid,evidence"),
            folder),
        "vm2,205,setting ,216,entries ");
    expect_complaint(run("$WEFT table machines %s --set guests=vm1", folder), 2, "GUEST:HOST/PID");
    expect_complaint(run("$WEFT table machines %s --set guests=vm3:none", folder), 2, "choose from: host, vm1, vm2");
    expect_complaint(run("$WEFT table machines %s --set guests=host:vm1/7", folder), 2, "inside itself");

    expect_complaint(run("$WEFT table machines %s --set guests=vm1:host/205,vm2:host/205", folder), 2, "same process");
    expect_complaint(run("$WEFT table machines %s/host --set guests=vm1:none", folder), 2, "choose from: host");
    expect_complaint(run("$WEFT table threads %s --set sync=off --set guests=vm1", folder), 2, "GUEST:HOST/PID");

    g_autoptr(Outcome) no_vm = run("$WEFT table vm-preemption %s --set guests=vm1:host/1", folder);
    g_autoptr(Outcome) swapped = run("$WEFT render fused,control-flow %s --set guests=vm1:host/216 -o a.png", folder);
    g_autoptr(Outcome) right = run("$WEFT table machines %s --set guests=vm1:host/205", folder);

    expect_part(no_vm->err, "shows no vCPU of it; its VMs are: 205, 216");
    expect_part(swapped->err, "the traces show that vm1 is process 205 of host");
    assert_string_equal(right->err, "");
}

/* The folder also has a trace of the host's boot, which is long before the others and has no switches. */
WEFT_TEST(shares_are_of_the_time_in_which_a_host_was_traced)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *folder = weft_sample_dup_path("virtual-machines");

    /* host-hog ran for 1.333 s of the 8.573 s of the host's trace, and the whole host for 6.956 s. */
    expect_output(
        run("$WEFT table processes %s --filter 'name == host-hog && cpu_share > 0.155 && cpu_share < 0.156'" ONLY(
                "pid"),
            folder),
        "290 ");
    expect_output(
        run("$WEFT table containers %s --filter 'cpu_share > 0.811 && cpu_share < 0.812' 2>/dev/null" ONLY("host"),
            folder),
        "host ");
}

#define ENTRY " kvm_x86_entry vcpu_id=3;"
#define EXIT(reason) " kvm_x86_exit exit_reason=" #reason " isa=1;"
#define STATES "guest_ns,nested_ns,hypervisor_ns,preempted_ns,waiting_ns,idle_ns,blocked_ns"

WEFT_TEST(intel_s_exits_are_named_and_tell_idle_from_blocked)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    /* The third reason has a flag in bit 27. */
    weft_typed_story_write("t", "0 0>5; 0" ENTRY
                                "5" EXIT(1) "6 5|6; 16 6>5; 17" ENTRY
                                            "20" EXIT(12) "21 5>0; 50 !5; 54 0>5; 55" ENTRY
                                                          "60" EXIT(134217776) "61 5#0; 68 !5; 68 0>5; 69" ENTRY
                                                                               "70" EXIT(999) "72" ENTRY "73 end");
    expect_output(run("$WEFT table virtual-cpus t" ONLY("vcpu," STATES)), "3,15,0,8,14,4,36,7 ");
    expect_output(run("$WEFT table vm-exits t" ONLY("reason,exit_reason,count,hypervisor_ns,total_ns")),
                  "EXTERNAL_INTERRUPT,1,1,2,12 HLT,12,1,2,35 EPT_VIOLATION,48,1,2,9 0x3e7,999,1,2,2 ");
}

WEFT_TEST(a_nested_guest_runs_until_an_exit_is_handed_on)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_story_write("t", "0 0>5; 0" ENTRY "4" EXIT(24) "5" ENTRY "8" EXIT(48) "9" ENTRY "12" EXIT(
                                    12) "12 kvm_x86_nested_vmexit_inject exit_code=12; 13" ENTRY "20 end");
    expect_output(run("$WEFT table virtual-cpus t" ONLY(STATES)), "17,6,3,0,0,0,0 ");
    expect_output(run("$WEFT table machines t" ONLY("kind")), "host vm vcpu nested-vm ");
}

/* A vCPU that is away for irregular spells, and a guest whose clock is 7 s ahead. Each then records the events given.
 */
static void
write_host_and_guest(const char *of_host, const char *of_guest)
{
    g_autoptr(GString) host = g_string_new("0" WEFT_TYPED_SWITCH(0, 5));
    g_autoptr(GString) guest = g_string_new("7000000000" WEFT_TYPED_SWITCH(0, 9));
    gint64 time_ns = 0;

    for (gint64 i = 1; i < 40; i++) {
        g_string_append_printf(host, "%" G_GINT64_FORMAT " kvm_x86_entry vcpu_id=0; %" G_GINT64_FORMAT EXIT(1), time_ns,
                               time_ns + 9000);
        g_string_append_printf(guest, "%" G_GINT64_FORMAT " tick;", 7000 * MS + time_ns + 4000);
        time_ns += (1 + i * i * i % 23) * MS;
    }
    weft_typed_trace_write("run/metal", WEFT_TYPED_KERNEL " hostname=metal", g_string_append(host, of_host)->str);
    weft_typed_trace_write("run/guest", WEFT_TYPED_KERNEL " hostname=guest", g_string_append(guest, of_guest)->str);
}

#define SEGMENT(way, seq) " inet_sock_local_" #way " seq=" #seq " ack_seq=1 check=0 window=9 flags=16;"

WEFT_TEST(packets_go_before_activity)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_host_and_guest("900000000" SEGMENT(out, 1) "900100000" SEGMENT(in, 2),
                         "7900040000" SEGMENT(in, 1) "7900060000" SEGMENT(out, 2));
    expect_output(run("$WEFT table clock-sync run" ONLY("host,reference,method,offset_ns,matches")),
                  "guest,metal,packets,-7000000000,2 metal,metal,reference,0,0 ");
    expect_output(run("$WEFT table machines run" ONLY("machine,evidence")), "metal, guest,activity guest/vcpu0, ");
}

#define CALL(name, count, uid) " vmsync_" #name " cnt=" #count " vm_uid=" #uid ";"

WEFT_TEST(a_traced_guest_in_a_guest_is_set_through_it)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("run/a", WEFT_TYPED_KERNEL " hostname=a",
                           "9100" CALL(gh_guest, 0, 2) "9130" CALL(hg_guest, 1, 2));
    weft_typed_trace_write("run/b", WEFT_TYPED_KERNEL " hostname=b",
                           "1000" WEFT_TYPED_SWITCH(0, 7) "1010" CALL(gh_guest, 0, 1) "1040" CALL(
                               hg_guest, 1, 1) "1090" ENTRY
                                               "1110" EXIT(18) "1115 kvm_x86_hypercall nr=101 a0=0 a1=2; 1120" ENTRY);
    weft_typed_trace_write("run/c", WEFT_TYPED_KERNEL " hostname=c",
                           "0" WEFT_TYPED_SWITCH(0, 5) "5" ENTRY "15" EXIT(18) "20" CALL(gh_host, 0, 1) "30" CALL(
                               hg_host, 1, 1) "35" ENTRY "200 end");
    expect_output(run("$WEFT table clock-sync run" ONLY("host,reference,through,offset_ns,method")),
                  "a,c,b,-9000,hypercalls b,c,,-1000,hypercalls c,c,,0,reference ");
    expect_output(run("$WEFT table machines run" ONLY("machine,kind,tid")),
                  "c,host, b,vm, b/vcpu3,vcpu,5 a,nested-vm, a/vcpu3,vcpu,7 ");
}

WEFT_TEST(text_traces_give_reasons_by_name)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("t.txt", "# tracer: nop\n"
                        " <idle>-0 [001] d..2 1.000000: sched_switch: prev_comm=swapper/1 prev_pid=0 prev_prio=120 "
                        "prev_state=R ==> next_comm=CPU 2/KVM next_pid=50 next_prio=120\n"
                        " CPU 2/KVM-50 [001] d..1 1.000001: kvm_entry: vcpu 4\n"
                        " CPU 2/KVM-50 [001] d..1 1.000011: kvm_exit: reason HLT rip 0xffffffff81060e55 info 0 0\n"
                        " CPU 2/KVM-50 [001] d..2 1.000013: sched_switch: prev_comm=CPU 2/KVM prev_pid=50 "
                        "prev_prio=120 prev_state=S ==> next_comm=swapper/1 next_pid=0 next_prio=120\n"
                        " <idle>-0 [001] d..2 1.000020: sched_wakeup: comm=x pid=9 prio=120 target_cpu=001\n");
    expect_output(run("$WEFT table virtual-cpus t.txt" ONLY("vcpu," STATES)), "2,10000,0,3000,0,0,7000,0 ");
    expect_output(run("$WEFT table vm-exits t.txt" ONLY("reason,count")), "HLT,1 ");
    expect_complaint(run("$WEFT table virtual-cpus $TOUR"), 1, "kvm_x86_");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recordings_match_their_truth),
        cmocka_unit_test(without_hypercalls_activity_ties_guests_and_sets_their_clocks),
        cmocka_unit_test(a_guest_in_a_guest_gets_only_the_time_that_it_ran),
        cmocka_unit_test(the_hierarchy_can_be_corrected),
        cmocka_unit_test(shares_are_of_the_time_in_which_a_host_was_traced),
        cmocka_unit_test(intel_s_exits_are_named_and_tell_idle_from_blocked),
        cmocka_unit_test(a_nested_guest_runs_until_an_exit_is_handed_on),
        cmocka_unit_test(containers_lie_in_their_machines),
        cmocka_unit_test(packets_go_before_activity),
        cmocka_unit_test(a_traced_guest_in_a_guest_is_set_through_it),
        cmocka_unit_test(text_traces_give_reasons_by_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
