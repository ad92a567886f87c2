<?xml version="1.0" encoding="UTF-8"?>
<!-- Each CPU's frequency as a step line, over its idle states and a row that is green while it is busy.
     Record with: lttng enable-event -k power_cpu_frequency,power_cpu_idle,sched_switch -->
<tmfxml>
  <stateProvider id="cpu-frequency" version="1">
    <head><label value="CPU Frequency"/></head>

    <!-- The payload's cpu_id is the CPU that changed, which need not be the one that recorded the event.
         An excerpt starts with the second of these. -->
    <eventHandler eventName="power_cpu_frequency|weft:cut_frequency">
      <stateChange>
        <stateAttribute type="constant" value="CPUs"/>
        <stateAttribute type="eventField" value="cpu_id"/>
        <stateValue type="eventField" value="state"/>
      </stateChange>
    </eventHandler>
  </stateProvider>

  <timeGraphView id="cpu-frequency">
    <head>
      <analysis id="cpu-frequency"/>
      <label value="CPU Frequency"/>
    </head>
    <definedValue name="Busy" value="2" color="#1ba667"/>
    <definedValue name="Busy" value="4" color="#1ba667"/>
    <definedValue name="Busy" value="8" color="#1ba667"/>
    <definedValue name="Busy" value="16" color="#1ba667"/>
    <definedValue name="Idle" value="0" color="none"/>

    <entry path="CPUs/*" label="CPU $1" line="#3584e4" unit="kHz" displayText="true">
      <display type="self"/>

      <!-- The kernel analysis knows what the same CPU was doing: $1 is what the * above matched. -->
      <entry path="CPUs/$1/Idle_state" label="idle state" shade="#9aa0aa" displayText="true"
             analysisId="org.eclipse.tracecompass.analysis.os.linux.kernel">
        <display type="self"/>
      </entry>
      <entry path="CPUs/$1" label="busy" analysisId="org.eclipse.tracecompass.analysis.os.linux.kernel">
        <display type="self"/>
      </entry>
    </entry>
  </timeGraphView>
</tmfxml>
