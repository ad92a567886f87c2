<?xml version="1.0" encoding="UTF-8"?>
<!-- A row for each MPI rank: green while it computes, red while it waits. Under it is the same thread as the kernel
     saw it. Red over "Running" is a rank that spins in a barrier, which every CPU monitor takes for work.
     Record with: lttng enable-event -u 'mpi:*'; lttng add-context -u -t vtid; lttng enable-event -k 'sched_*' -->
<tmfxml>
  <stateProvider id="mpi-imbalance" version="1">
    <head><label value="MPI Imbalance"/></head>

    <!-- Ranks/RANK/TID: with the thread in the path, the view can look it up in the kernel analysis. -->
    <location id="rank">
      <stateAttribute type="constant" value="Ranks"/>
      <stateAttribute type="eventField" value="rank"/>
      <stateAttribute type="query"><stateAttribute type="constant" value="thread"/></stateAttribute>
    </location>

    <!-- Handlers run in the order written. A trace with no vtid context still gets its ranks. -->
    <eventHandler eventName="mpi:(compute|wait)_(begin|end)">
      <stateChange>
        <stateAttribute type="constant" value="thread"/>
        <stateValue type="script" value="tid == null ? 'unknown' : tid" forcedType="string">
          <stateValue id="tid" type="eventField" value="TID"/>
        </stateValue>
      </stateChange>
    </eventHandler>

    <eventHandler eventName="mpi:compute_begin">
      <stateChange><stateAttribute type="location" value="rank"/><stateValue type="string" value="compute"/></stateChange>
    </eventHandler>
    <eventHandler eventName="mpi:wait_begin">
      <stateChange><stateAttribute type="location" value="rank"/><stateValue type="string" value="wait"/></stateChange>
    </eventHandler>
    <eventHandler eventName="mpi:(compute|wait)_end">
      <stateChange><stateAttribute type="location" value="rank"/><stateValue type="null"/></stateChange>
    </eventHandler>
  </stateProvider>

  <timeGraphView id="mpi-imbalance">
    <head>
      <analysis id="mpi-imbalance"/>
      <label value="MPI Imbalance"/>
    </head>
    <definedValue name="Compute" value="compute" color="#1ba667"/>
    <definedValue name="Wait" value="wait" color="#a51d2d"/>
    <definedValue name="Running" value="2" color="#8fa3bf"/>
    <definedValue name="System call" value="3" color="#3584e4"/>
    <definedValue name="Interrupted" value="4" color="#c061cb"/>
    <definedValue name="Waiting for a CPU" value="5" color="#f5a211"/>
    <definedValue name="Unknown" value="0" color="none"/>
    <definedValue name="Blocked" value="1" color="none"/>
    <definedValue name="Stopped" value="6" color="none"/>

    <entry path="Ranks/*/*" label="Rank $1">
      <display type="self"/>
      <entry path="Threads/$2" label="thread $2" analysisId="org.eclipse.tracecompass.analysis.os.linux.kernel">
        <display type="self"/>
      </entry>
    </entry>
  </timeGraphView>
</tmfxml>
