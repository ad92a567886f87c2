<?xml version="1.0" encoding="UTF-8"?>
<!-- The threads of a Zephyr system with one CPU: who runs, and what the others wait for.
     Build with CONFIG_TRACING=y and CONFIG_TRACING_CTF=y, and put Zephyr's metadata file beside the data. -->
<tmfxml>
  <stateProvider id="zephyr-threads" version="1">
    <head><label value="Zephyr Threads"/></head>

    <location id="thread">
      <stateAttribute type="constant" value="Threads"/><stateAttribute type="eventField" value="thread_id"/>
    </location>
    <location id="reason"><stateAttribute type="constant" value="reason"/></location>

    <!-- update="true" replaces the name from the start, since a thread may get it after it is made. -->
    <eventHandler eventName="thread_(create|name_set|switched_in|switched_out)">
      <stateChange>
        <stateAttribute type="location" value="thread"/><stateAttribute type="constant" value="name"/>
        <stateValue type="eventField" value="name" update="true"/>
      </stateChange>
    </eventHandler>

    <eventHandler eventName="thread_switched_in">
      <stateChange><stateAttribute type="constant" value="CPU"/><stateValue type="eventField" value="name"/></stateChange>
      <stateChange>
        <stateAttribute type="location" value="thread"/>
        <stateValue type="script" value="name.startsWith('idle') ? 'idle' : 'running'">
          <stateValue id="name" type="eventField" value="name"/>
        </stateValue>
      </stateChange>
      <stateChange><stateAttribute type="location" value="reason"/><stateValue type="null"/></stateChange>
    </eventHandler>

    <!-- These do not say which thread blocks: it is the one that is switched out next. -->
    <eventHandler eventName="(semaphore_take|mutex_lock)_blocking">
      <stateChange><stateAttribute type="location" value="reason"/><stateValue type="eventName"/></stateChange>
    </eventHandler>

    <eventHandler eventName="thread_switched_out">
      <stateChange><stateAttribute type="constant" value="CPU"/><stateValue type="null"/></stateChange>
      <stateChange>
        <stateAttribute type="location" value="thread"/>
        <stateValue type="query"><stateAttribute type="location" value="reason"/></stateValue>
      </stateChange>
    </eventHandler>
  </stateProvider>

  <timeGraphView id="zephyr-threads">
    <head>
      <analysis id="zephyr-threads"/>
      <label value="Zephyr Threads"/>
    </head>
    <definedValue name="Running" value="running" color="#1ba667"/>
    <definedValue name="Waiting for a semaphore" value="semaphore_take_blocking" color="#f5a211"/>
    <definedValue name="Waiting for a mutex" value="mutex_lock_blocking" color="#e01b24"/>
    <definedValue name="Idle" value="idle" color="#b4b2b8"/>

    <entry path="CPU" displayText="true"><display type="self"/></entry>
    <entry path="Threads/*">
      <display type="self"/>
      <name type="constant" value="name"/>
    </entry>
  </timeGraphView>
</tmfxml>
