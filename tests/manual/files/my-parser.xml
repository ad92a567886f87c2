<CustomTxtTraceDefinitionList>
  <Definition category="Boards" name="Target">
    <InputLine>
      <RegEx>(\d+) (\w+) (.*)</RegEx>
      <InputData action="0" format="T" name="Timestamp" tag="TIMESTAMP"/>
      <InputData action="0" name="Event type" tag="EVENT_TYPE"/>
      <InputData action="0" name="Message" tag="MESSAGE"/>
    </InputLine>
  </Definition>
</CustomTxtTraceDefinitionList>
