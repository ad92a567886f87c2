<?xml version="1.0" encoding="UTF-8"?>
<!-- A segment from each read() to its return, in a table
     below the views, with statistics. -->
<tmfxml>
  <pattern id="TEMPLATE" version="1">
    <head><label value="Reads"/></head>

    <!-- These become columns. -->
    <storedField id="fd"/>
    <storedField id="ret"/>

    <patternHandler>
      <action id="remember_thread">
        <stateChange>
          <stateAttribute type="constant" value="#CurrentScenario"/>
          <stateAttribute type="constant" value="tid"/>
          <stateValue type="eventField" value="TID"/>
        </stateChange>
      </action>

      <test id="same_thread">
        <if>
          <condition>
            <stateAttribute type="constant" value="#CurrentScenario"/>
            <stateAttribute type="constant" value="tid"/>
            <stateValue type="eventField" value="TID"/>
          </condition>
        </if>
      </test>

      <action id="add_segment">
        <segment><segType segName="read"/></segment>
      </action>

      <fsm id="call" initial="start">
        <state id="start">
          <transition event="syscall_entry_read" target="reading"
                      action="remember_thread" saveStoredFields="true"/>
        </state>
        <state id="reading">
          <transition event="syscall_exit_read" target="done"
                      cond="same_thread"
                      action="add_segment" saveStoredFields="true"/>
        </state>
        <final id="done"/>
      </fsm>
    </patternHandler>
  </pattern>
</tmfxml>
