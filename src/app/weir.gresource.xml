<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/example/Weir">
    <file alias="weir-add-dialog.ui">import/weir-add-dialog.ui</file>
    <file>weir-alerts.ui</file>
    <file alias="weir-banner.ui">page/weir-banner.ui</file>
    <file alias="weir-bottom-pane.ui">page/weir-bottom-pane.ui</file>
    <file alias="weir-properties.ui">dialogs/weir-properties.ui</file>
    <file alias="weir-controls.ui">page/weir-controls.ui</file>
    <file alias="weir-source-chooser.ui">import/weir-source-chooser.ui</file>
    <file alias="weir-details.ui">list/weir-details.ui</file>
    <file alias="weir-filter-bar.ui">list/weir-filter-bar.ui</file>
    <file>weir-header-bar.ui</file>
    <file alias="weir-upkeep-bar.ui">page/weir-upkeep-bar.ui</file>
    <file alias="weir-move-bar.ui">upkeep/weir-move-bar.ui</file>
    <file alias="weir-report-row.ui">upkeep/weir-report-row.ui</file>
    <file alias="weir-update-dialog.ui">upkeep/weir-update-dialog.ui</file>
    <file alias="weir-headers-group.ui">dialogs/weir-headers-group.ui</file>
    <file alias="weir-hours-group.ui">schedule/weir-hours-group.ui</file>
    <file alias="weir-schedule-group.ui">schedule/weir-schedule-group.ui</file>
    <file alias="weir-time-row.ui">schedule/weir-time-row.ui</file>
    <file alias="weir-hosts-view.ui">list/weir-hosts-view.ui</file>
    <file alias="weir-import-bar.ui">import/weir-import-bar.ui</file>
    <file alias="weir-list-pane.ui">list/weir-list-pane.ui</file>
    <file alias="weir-log-view.ui">page/weir-log-view.ui</file>
    <file alias="weir-sign-in-dialog.ui">dialogs/weir-sign-in-dialog.ui</file>
    <file alias="weir-overview.ui">page/weir-overview.ui</file>
    <file alias="weir-list-view.ui">page/weir-list-view.ui</file>
    <file alias="weir-list-dialogs.ui">dialogs/weir-list-dialogs.ui</file>
    <file>weir-list-menu.ui</file>
    <file>weir-sidebar.ui</file>
    <file alias="weir-failures-view.ui">list/weir-failures-view.ui</file>
    <file alias="weir-preferences.ui">dialogs/weir-preferences.ui</file>
    <file alias="weir-import-report-dialog.ui">import/weir-import-report-dialog.ui</file>
    <file alias="weir-row-list.ui">list/weir-row-list.ui</file>
    <file alias="weir-series-dialog.ui">import/weir-series-dialog.ui</file>
    <file alias="style.css">weir-window.css</file>
    <file alias="weir-details-field.ui">list/weir-details-field.ui</file>
    <file>weir-sidebar-row.ui</file>
    <file alias="weir-source-row.ui">import/weir-source-row.ui</file>
    <file alias="weir-text-dialog.ui">dialogs/weir-text-dialog.ui</file>
  </gresource>
  <gresource prefix="/org/example/Weir/icons/scalable/apps">
    <file alias="org.example.Weir.svg">../../data/icons/org.example.Weir.svg</file>
    <file alias="org.example.Weir-symbolic.svg">../../data/icons/org.example.Weir-symbolic.svg</file>
  </gresource>
</gresources>
