<?xml version="1.0" encoding="UTF-8"?>
<!-- Every run of a device's interrupt handler. The view has a heading for each handler and a row for each CPU;
     the table irq-handlers has a segment for each run, and irq-handlers-stats their durations by handler.
     Record with: lttng enable-event -k irq_handler_entry,irq_handler_exit -->
<tmfxml onRequest="true">
  <pattern id="irq-handlers" version="1">
    <head><label value="IRQ Handlers"/></head>

    <location id="name">
      <stateAttribute type="constant" value="#CurrentScenario"/><stateAttribute type="constant" value="name"/>
    </location>
    <location id="row">
      <stateAttribute type="constant" value="Handlers"/>
      <stateAttribute type="query"><stateAttribute type="location" value="name"/></stateAttribute>
      <stateAttribute type="eventField" value="cpu"/>
    </location>

    <patternHandler>
      <test id="same_cpu">
        <if><condition>
          <stateAttribute type="constant" value="#CurrentScenario"/><stateAttribute type="constant" value="cpu"/>
          <stateValue type="eventField" value="cpu"/>
        </condition></if>
      </test>

      <!-- Only the entry names the handler, so the scenario keeps the name for the exit. -->
      <action id="begin">
        <stateChange>
          <stateAttribute type="constant" value="#CurrentScenario"/><stateAttribute type="constant" value="cpu"/>
          <stateValue type="eventField" value="cpu"/>
        </stateChange>
        <stateChange><stateAttribute type="location" value="name"/><stateValue type="eventField" value="name"/></stateChange>
        <stateChange><stateAttribute type="location" value="row"/><stateValue type="int" value="1"/></stateChange>
      </action>

      <action id="clear">
        <stateChange><stateAttribute type="location" value="row"/><stateValue type="null"/></stateChange>
      </action>

      <action id="record">
        <segment>
          <segType><segName>
            <stateValue type="query"><stateAttribute type="location" value="name"/></stateValue>
          </segName></segType>
          <segContent>
            <segField name="cpu" type="int"><stateValue type="eventField" value="cpu"/></segField>
            <segField name="irq" type="int"><stateValue type="eventField" value="irq"/></segField>
            <segField name="ret" type="int"><stateValue type="eventField" value="ret"/></segField>
          </segContent>
        </segment>
      </action>

      <!-- Handlers do not nest, so a second entry on a CPU means that an exit was lost. That run is dropped, and
           because the machine does not consume the event, the entry also starts a new one. -->
      <fsm id="run" consuming="false">
        <state id="idle">
          <transition event="irq_handler_entry" target="running" action="begin"/>
        </state>
        <state id="running">
          <transition event="irq_handler_exit" cond="same_cpu" target="done" action="record:clear"/>
          <transition event="irq_handler_entry" cond="same_cpu" target="done" action="clear"/>
        </state>
        <final id="done"/>
      </fsm>
    </patternHandler>
  </pattern>

  <timeGraphView id="irq-handlers">
    <head>
      <analysis id="irq-handlers"/>
      <label value="IRQ Handlers"/>
    </head>
    <definedValue name="In the handler" value="1" color="#c061cb"/>

    <entry path="Handlers/*">
      <entry path="*" label="CPU $2"><display type="self"/></entry>
    </entry>
  </timeGraphView>
</tmfxml>
