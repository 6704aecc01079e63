# Example alerts on the metrics of `capsdump fleet --format prometheus`.
groups:
  - name: capsdump-fleet
    rules:
      - alert: FleetHostBroken
        expr: capsdump_fleet_host_findings{severity="error"}
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.host }} has the finding {{ $labels.kind }}"
      - alert: FleetWarnings
        expr: capsdump_fleet_findings{severity="warning"} > 0
        annotations:
          summary: "The fleet has {{ $value }} findings of the kind {{ $labels.kind }}"
      - alert: FleetReportsUnreadable
        expr: capsdump_fleet_skipped_files > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} reports are empty or damaged"
      - alert: FleetReportsStale
        expr: time() - capsdump_fleet_capture_timestamp_seconds{report="newest"} > 2 * 86400
        labels: {severity: warning}
        annotations:
          summary: No report has been collected for two days
