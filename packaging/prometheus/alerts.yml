# Example alerts on the metrics of `capsdump --format prometheus`.
groups:
  - name: capsdump
    rules:
      - alert: VulkanGpuLost
        expr: capsdump_gpus < max_over_time(capsdump_gpus[1d])
        for: 20m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has fewer GPUs than earlier today"
      - alert: VulkanError
        expr: capsdump_problem_info{severity="error"}
        for: 20m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} reports {{ $labels.code }}; run capsdump there for the cure"
      - alert: VulkanProbeFailed
        expr: capsdump_probe_success == 0
        for: 20m
        labels: {severity: critical}
        annotations:
          summary: "GPU {{ $labels.device }} of {{ $labels.instance }} fails the {{ $labels.probe }} probe"
      - alert: GpuLinkNarrowed
        expr: capsdump_pci_link_lanes < max_over_time(capsdump_pci_link_lanes[1d])
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The link of {{ $labels.pci_address }} on {{ $labels.instance }} fell to x{{ $value }}"
      - alert: CapsdumpStale
        expr: time() - capsdump_capture_timestamp_seconds > 3600
        labels: {severity: warning}
        annotations:
          summary: "capsdump has not run on {{ $labels.instance }} for an hour"
