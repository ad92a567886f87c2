<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/weft/Weft">
    <file>authoring/editor.ui</file>
    <file>authoring/manager.ui</file>
    <file>authoring/templates/chart.xml</file>
    <file>authoring/templates/segments.xml</file>
    <file>authoring/templates/stack.xml</file>
    <file>authoring/templates/timeline.xml</file>
    <file>banner.ui</file>
    <file>compare/compare-page.ui</file>
    <file>compare/run-pane.ui</file>
    <file>details.ui</file>
    <file>drawer.ui</file>
    <file>export/excerpt-dialog.ui</file>
    <file>export/export-dialog.ui</file>
    <file>finder.ui</file>
    <file>navigation/filter-bar.ui</file>
    <file>flames/flame-page.ui</file>
    <file>notice.ui</file>
    <file>record/record-dialog.ui</file>
    <file>section.ui</file>
    <file>sidebar/trace-form.ui</file>
    <file>sql/sql-page.ui</file>
    <file>status-bar.ui</file>
    <file>symbol-banner.ui</file>
    <file>symbol-dialog.ui</file>
    <file>tasks/task-dialog.ui</file>
    <file>cluster/cluster-dialog.ui</file>
    <file>time-area.ui</file>
    <file>welcome.ui</file>
    <file>window.ui</file>
    <file>workbench.ui</file>
    <file>workspace/bookmark-editor.ui</file>
    <file>workspace/log-dialog.ui</file>
    <file alias="gtk/menus.ui">menus.ui</file>
    <file>style-dark.css</file>
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.weft.Weft.svg">org.weft.Weft.svg</file>
  </gresource>
</gresources>
