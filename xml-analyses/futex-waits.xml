<?xml version="1.0" encoding="UTF-8"?>
<!-- Every wait on a futex, which is how a contended lock or a condition sleeps. The view has a heading for each futex
     and a row for each thread that waited there; the table futex-waits has a segment for each wait, named by the address.
     Record with: lttng enable-event -k sched_switch, and the system call futex. -->
<tmfxml onRequest="true">
  <pattern id="futex-waits" version="1">
    <head><label value="Futex Waits"/></head>

    <location id="address">
      <stateAttribute type="constant" value="#CurrentScenario"/><stateAttribute type="constant" value="address"/>
    </location>
    <location id="row">
      <stateAttribute type="constant" value="Futexes"/>
      <stateAttribute type="query"><stateAttribute type="location" value="address"/></stateAttribute>
      <stateAttribute type="eventField" value="TID"/>
    </location>

    <patternHandler>
      <!-- The low 7 bits are the operation. These sleep: WAIT, LOCK_PI, WAIT_BITSET, WAIT_REQUEUE_PI and LOCK_PI2. -->
      <test id="sleeps">
        <if><condition>
          <stateValue type="script" forcedType="int"
                      value="var c = op &amp; 127; tid != null &amp;&amp; (c == 0 || c == 6 || c == 9 || c == 11 || c == 13) ? 1 : 0">
            <stateValue id="op" type="eventField" value="op"/>
            <stateValue id="tid" type="eventField" value="TID"/>
          </stateValue>
          <stateValue type="int" value="1"/>
        </condition></if>
      </test>
      <test id="same_thread">
        <if><condition>
          <stateAttribute type="constant" value="#CurrentScenario"/><stateAttribute type="constant" value="tid"/>
          <stateValue type="eventField" value="TID"/>
        </condition></if>
      </test>

      <action id="begin">
        <stateChange>
          <stateAttribute type="constant" value="#CurrentScenario"/><stateAttribute type="constant" value="tid"/>
          <stateValue type="eventField" value="TID"/>
        </stateChange>
        <stateChange>
          <stateAttribute type="location" value="address"/>
          <stateValue type="script" value="'0x' + uaddr.toString(16)">
            <stateValue id="uaddr" type="eventField" value="uaddr"/>
          </stateValue>
        </stateChange>
        <stateChange><stateAttribute type="location" value="row"/><stateValue type="int" value="1"/></stateChange>
      </action>

      <action id="clear">
        <stateChange><stateAttribute type="location" value="row"/><stateValue type="null"/></stateChange>
      </action>

      <action id="record">
        <segment>
          <segType><segName>
            <stateValue type="query"><stateAttribute type="location" value="address"/></stateValue>
          </segName></segType>
          <segContent>
            <segField name="tid" type="int"><stateValue type="eventField" value="TID"/></segField>
            <segField name="ret" type="long"><stateValue type="eventField" value="ret"/></segField>
          </segContent>
        </segment>
      </action>

      <!-- A second entry of one thread means that an exit was lost. That wait is dropped, and because the machine does
           not consume the event, the entry may also start a new one. -->
      <fsm id="wait" consuming="false">
        <state id="free">
          <transition event="syscall_entry_futex" cond="sleeps" target="waiting" action="begin"/>
        </state>
        <state id="waiting">
          <transition event="syscall_exit_futex" cond="same_thread" target="done" action="record:clear"/>
          <transition event="syscall_entry_futex" cond="same_thread" target="done" action="clear"/>
        </state>
        <final id="done"/>
      </fsm>
    </patternHandler>
  </pattern>

  <timeGraphView id="futex-waits">
    <head>
      <analysis id="futex-waits"/>
      <label value="Futex Waits"/>
    </head>
    <definedValue name="Waiting" value="1" color="#f5a211"/>

    <entry path="Futexes/*">
      <entry path="*" label="thread $2" thread="$2"><display type="self"/></entry>
    </entry>
  </timeGraphView>
</tmfxml>
