# Example rules for /metrics. Every replica exports the same values, so each rule aggregates with `max`.
groups:
  - name: kubehush
    rules:
      - alert: KubehushMetricsAbsent
        expr: absent(kubehush_up)
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: kubehush is down, is not scraped, or has no collection.
      - alert: KubehushCollectorDown
        expr: max by (collection) (kubehush_up) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Collection {{ $labels.collection }} is paused, or its collector is not running.
      - alert: KubehushCollectionLagging
        expr: max by (collection) (kubehush_lag_seconds) > 120
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Collection {{ $labels.collection }} lags by {{ $value | humanizeDuration }}.
      - alert: KubehushCollectionGaps
        expr: max by (collection) (delta(kubehush_gaps[30m])) > 0
        for: 1h
        labels: { severity: info }
        annotations:
          summary: Collection {{ $labels.collection }} keeps losing log lines or events.
      - alert: KubehushAlertsUndelivered
        expr: max by (receiver) (kubehush_alerts_pending) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Receiver {{ $labels.receiver }} does not accept the alerts of kubehush.
      - alert: KubehushActiveFaults
        expr: max by (collection) (kubehush_active_findings{verdict="fix"}) > 0
        for: 1h
        labels: { severity: info }
        annotations:
          summary: "Active faults in collection {{ $labels.collection }}: {{ $value }}."
