<?xml version="1.0" encoding="UTF-8"?>
<!-- A curve for each CPU of how often it switches threads. -->
<tmfxml>
  <stateProvider id="TEMPLATE" version="1">
    <eventHandler eventName="sched_switch">
      <stateChange>
        <stateAttribute type="constant" value="CPUs"/>
        <stateAttribute type="eventField" value="cpu"/>
        <stateValue type="long" value="1" increment="true"/>
      </stateChange>
    </eventHandler>
  </stateProvider>

  <xyView id="TEMPLATE">
    <head>
      <analysis id="TEMPLATE"/>
      <label value="Thread Switches"/>
    </head>
    <!-- "absolute" draws the running total instead. -->
    <entry path="CPUs/*" label="CPU $1" displayType="delta">
      <display type="self"/>
    </entry>
  </xyView>
</tmfxml>
