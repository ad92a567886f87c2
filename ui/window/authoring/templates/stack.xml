<?xml version="1.0" encoding="UTF-8"?>
<!-- The calls of each thread, a row for each depth, in a
     program built with -finstrument-functions. -->
<tmfxml>
  <callstack id="TEMPLATE-calls">
    <callstackGroup name="Threads">
      <level path="Threads/*"/>
    </callstackGroup>

    <stateProvider id="TEMPLATE" version="1">
      <location id="stack">
        <stateAttribute type="constant" value="Threads"/>
        <stateAttribute type="eventField" value="TID"/>
        <stateAttribute type="constant" value="CallStack"/>
      </location>

      <eventHandler eventName="lttng_ust_cyg_profile:func_entry">
        <stateChange>
          <stateAttribute type="location" value="stack"/>
          <stateValue type="script" stack="push"
                      value="'0x' + addr.toString(16)">
            <stateValue id="addr" type="eventField" value="addr"/>
          </stateValue>
        </stateChange>
      </eventHandler>

      <eventHandler eventName="lttng_ust_cyg_profile:func_exit">
        <stateChange>
          <stateAttribute type="location" value="stack"/>
          <stateValue type="null" stack="pop"/>
        </stateChange>
      </eventHandler>
    </stateProvider>
  </callstack>

  <timeGraphView id="TEMPLATE">
    <head>
      <analysis id="TEMPLATE"/>
      <label value="Calls"/>
    </head>
    <entry path="Threads/*" label="Thread $1">
      <entry path="CallStack/*" displayText="true">
        <display type="self"/>
      </entry>
    </entry>
  </timeGraphView>
</tmfxml>
