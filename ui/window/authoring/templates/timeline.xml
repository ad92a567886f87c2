<?xml version="1.0" encoding="UTF-8"?>
<!-- A row for each CPU, coloured while it runs a timer.
     Put in your own events: Ctrl+Space lists them. -->
<tmfxml>
  <stateProvider id="TEMPLATE" version="1">
    <definedValue name="BUSY" value="1"/>

    <eventHandler eventName="timer_hrtimer_expire_entry">
      <stateChange>
        <stateAttribute type="constant" value="CPUs"/>
        <stateAttribute type="eventField" value="cpu"/>
        <stateValue type="int" value="$BUSY"/>
      </stateChange>
    </eventHandler>

    <eventHandler eventName="timer_hrtimer_expire_exit">
      <stateChange>
        <stateAttribute type="constant" value="CPUs"/>
        <stateAttribute type="eventField" value="cpu"/>
        <stateValue type="null"/>
      </stateChange>
    </eventHandler>
  </stateProvider>

  <timeGraphView id="TEMPLATE">
    <head>
      <analysis id="TEMPLATE"/>
      <label value="Timers"/>
    </head>
    <definedValue name="In a timer" value="1" color="#e66100"/>
    <entry path="CPUs/*" label="CPU $1">
      <display type="self"/>
    </entry>
  </timeGraphView>
</tmfxml>
