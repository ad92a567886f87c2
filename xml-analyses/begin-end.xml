<?xml version="1.0" encoding="UTF-8"?>
<!-- Pairs each tracepoint PROVIDER:NAME_begin with the PROVIDER:NAME_end of the same thread. The view has a heading
     for each name and a row for each thread; the table begin-end has a segment for each pair.
     It is also a template: copy it, give it ids of its own, and change the two events and what "key" is made of.
     Record with: lttng add-context -u -t vtid -->
<tmfxml onRequest="true">
  <pattern id="begin-end" version="1">
    <head><label value="Begin and End"/></head>

    <location id="name"><stateAttribute type="constant" value="name"/></location>
    <location id="thread"><stateAttribute type="constant" value="thread"/></location>
    <location id="key"><stateAttribute type="constant" value="key"/></location>
    <location id="own_key">
      <stateAttribute type="constant" value="#CurrentScenario"/><stateAttribute type="constant" value="key"/>
    </location>
    <location id="row">
      <stateAttribute type="constant" value="Spans"/>
      <stateAttribute type="query"><stateAttribute type="location" value="name"/></stateAttribute>
      <stateAttribute type="query"><stateAttribute type="location" value="thread"/></stateAttribute>
    </location>

    <patternHandler>
      <!-- A begin and its end have the same key: their name without its last word, and their thread.
           Where spans with one key overlap, the oldest ends first. -->
      <action id="read">
        <stateChange>
          <stateAttribute type="location" value="name"/>
          <stateValue type="script" value="event.substring(0, event.lastIndexOf('_'))">
            <stateValue id="event" type="eventName"/>
          </stateValue>
        </stateChange>
        <stateChange>
          <stateAttribute type="location" value="thread"/>
          <stateValue type="script" value="tid != null ? tid : 'unknown'" forcedType="string">
            <stateValue id="tid" type="eventField" value="TID"/>
          </stateValue>
        </stateChange>
        <stateChange>
          <stateAttribute type="location" value="key"/>
          <stateValue type="script" value="name + ' ' + thread">
            <stateValue id="name" type="query"><stateAttribute type="location" value="name"/></stateValue>
            <stateValue id="thread" type="query"><stateAttribute type="location" value="thread"/></stateValue>
          </stateValue>
        </stateChange>
      </action>

      <test id="same_key">
        <if><condition>
          <stateAttribute type="location" value="own_key"/>
          <stateValue type="query"><stateAttribute type="location" value="key"/></stateValue>
        </condition></if>
      </test>

      <action id="begin">
        <stateChange>
          <stateAttribute type="location" value="own_key"/>
          <stateValue type="query"><stateAttribute type="location" value="key"/></stateValue>
        </stateChange>
        <stateChange>
          <stateAttribute type="location" value="row"/>
          <stateValue type="query"><stateAttribute type="location" value="name"/></stateValue>
        </stateChange>
      </action>

      <action id="end">
        <stateChange><stateAttribute type="location" value="row"/><stateValue type="null"/></stateChange>
        <segment>
          <segType><segName>
            <stateValue type="query"><stateAttribute type="location" value="name"/></stateValue>
          </segName></segType>
          <segContent><segField name="thread" type="string">
            <stateValue type="query"><stateAttribute type="location" value="thread"/></stateValue>
          </segField></segContent>
        </segment>
      </action>

      <!-- Machines take an event in the order written, so this one works out the key for the next. -->
      <fsm id="reader" multiple="false">
        <state id="reading"><transition event="*:*_begin|*:*_end" target="reading" action="read"/></state>
      </fsm>

      <fsm id="span">
        <state id="closed"><transition event="*:*_begin" target="open" action="begin"/></state>
        <state id="open"><transition event="*:*_end" cond="same_key" target="done" action="end"/></state>
        <final id="done"/>
      </fsm>
    </patternHandler>
  </pattern>

  <timeGraphView id="begin-end">
    <head>
      <analysis id="begin-end"/>
      <label value="Begin and End"/>
    </head>
    <entry path="Spans/*">
      <entry path="*" label="thread $2" thread="$2"><display type="self"/></entry>
    </entry>
  </timeGraphView>
</tmfxml>
