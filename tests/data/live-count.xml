<?xml version="1.0" encoding="UTF-8"?>
<!-- Shows what the last lttng_ust_tracef() said. -->
<tmfxml>
  <stateProvider id="said" version="1">
    <eventHandler eventName="lttng_ust_tracef:event">
      <stateChange>
        <stateAttribute type="constant" value="last"/>
        <stateValue type="eventField" value="msg"/>
      </stateChange>
    </eventHandler>
  </stateProvider>

  <timeGraphView id="said">
    <head><analysis id="said"/><label value="Said"/></head>
    <entry path="last"><display type="self"/></entry>
  </timeGraphView>
</tmfxml>
