# Input of `promtool test rules`. Collection "broken" meets every condition on two replicas, and "healthy" meets none.
rule_files: [prometheus-rules.yaml]
tests:
  - interval: 1m
    input_series:
      - { series: 'kubehush_up{collection="healthy", pod="a"}', values: 1x90 }
      - { series: 'kubehush_up{collection="broken", pod="a"}', values: 0x90 }
      - { series: 'kubehush_up{collection="broken", pod="b"}', values: 0x90 }
      - { series: 'kubehush_lag_seconds{collection="healthy"}', values: 2x90 }
      - { series: 'kubehush_lag_seconds{collection="broken"}', values: 180x90 }
      - { series: 'kubehush_gaps{collection="healthy"}', values: 0x10 1x80 }
      - { series: 'kubehush_gaps{collection="broken"}', values: 0+1x90 }
      - { series: 'kubehush_alerts_pending{receiver="webhook"}', values: 0x90 }
      - { series: 'kubehush_alerts_pending{receiver="slack"}', values: 3x90 }
      - { series: 'kubehush_active_findings{collection="healthy", verdict="review"}', values: 4x90 }
      - { series: 'kubehush_active_findings{collection="broken", verdict="fix"}', values: 2x90 }
    promql_expr_test:
      - expr: count without (alertstate, severity) (ALERTS{alertstate="firing"})
        eval_time: 70m
        exp_samples:
          - { labels: '{alertname="KubehushCollectorDown", collection="broken"}', value: 1 }
          - { labels: '{alertname="KubehushCollectionLagging", collection="broken"}', value: 1 }
          - { labels: '{alertname="KubehushCollectionGaps", collection="broken"}', value: 1 }
          - { labels: '{alertname="KubehushAlertsUndelivered", receiver="slack"}', value: 1 }
          - { labels: '{alertname="KubehushActiveFaults", collection="broken"}', value: 1 }
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 130m
        exp_samples:
          - { labels: '{alertname="KubehushMetricsAbsent"}', value: 1 }
