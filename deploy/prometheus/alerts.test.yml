rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'decision_broker_day_budget_used_usd{project="shop"}', values: 0+1x60 }
      - { series: 'decision_broker_day_budget_usd{project="shop"}', values: 20+0x60 }
      - { series: 'decision_broker_upstream_requests_total{model="jev",result="ok"}', values: 0+10x60 }
      - { series: 'decision_broker_upstream_requests_total{model="jev",result="outage"}', values: 0+1x20 30+10x39 }
      - { series: 'decision_broker_attempts_total{project="shop",outcome="completed"}', values: 0+10x60 }
      - { series: 'decision_broker_attempts_total{project="shop",outcome="stalled"}', values: 0+0x20 2+2x39 }
      - { series: 'decision_broker_store_errors_total{instance="one"}', values: 0+0x10 1+0x10 2+60x38 }
    alert_rule_test:
      - { eval_time: 14m, alertname: StoreFailing }
      - eval_time: 28m
        alertname: StoreFailing
        exp_alerts:
          - exp_labels: { instance: one, severity: critical }
            exp_annotations: { summary: 'The store of one is down or its disk is full, so paid calls are refused.' }
      - { eval_time: 15m, alertname: BudgetNearlySpent }
      - { eval_time: 15m, alertname: UpstreamFailing }
      - { eval_time: 15m, alertname: StallsRising }
      - eval_time: 20m
        alertname: BudgetNearlySpent
        exp_alerts:
          - exp_labels: { project: shop, severity: warning }
            exp_annotations: { summary: Project shop has used over 80% of its day budget. }
      - eval_time: 35m
        alertname: UpstreamFailing
        exp_alerts:
          - exp_labels: { model: jev, severity: critical }
            exp_annotations: { summary: Over a quarter of the calls to jev fail. }
      - eval_time: 55m
        alertname: StallsRising
        exp_alerts:
          - exp_labels: { project: shop, severity: warning }
            exp_annotations: { summary: Over 5% of the attempts in project shop stall. }
  - interval: 1m
    input_series:
      - { series: 'decision_broker_upstream_requests_total{model="retired",result="rejected"}', values: 0+10x20 }
      - { series: 'decision_broker_upstream_requests_total{model="small",result="rejected"}', values: 0+10x20 }
      - { series: 'decision_broker_upstream_requests_total{model="small",result="ok"}', values: 0+10x20 }
      - { series: 'decision_broker_upstream_requests_total{model="other",result="rejected"}', values: 0+10x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: UpstreamFailing
        exp_alerts:
          - exp_labels: { model: retired, severity: critical }
            exp_annotations: { summary: Over a quarter of the calls to retired fail. }
