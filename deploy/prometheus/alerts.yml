groups:
  - name: decision-broker
    rules:
      # Every replica reports the whole fleet's use, hence max and not sum.
      - alert: BudgetNearlySpent
        expr: max by (project) (decision_broker_day_budget_used_usd / (decision_broker_day_budget_usd > 0)) > 0.8
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: Project {{ $labels.project }} has used over 80% of its day budget.
      # Some rejections are ordinary, as for a page that is too large. A retired model rejects every call.
      - alert: UpstreamFailing
        expr: |
          sum by (model) (rate(decision_broker_upstream_requests_total{result!~"ok|rejected"}[5m]))
            / sum by (model) (rate(decision_broker_upstream_requests_total[5m])) > 0.25
          or sum by (model) (rate(decision_broker_upstream_requests_total{result!="ok",model!="other"}[5m]))
            / sum by (model) (rate(decision_broker_upstream_requests_total[5m])) > 0.9
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over a quarter of the calls to {{ $labels.model }} fail.
      - alert: StallsRising
        expr: |
          sum by (project) (increase(decision_broker_attempts_total{outcome="stalled"}[30m])) >= 5
            and sum by (project) (rate(decision_broker_attempts_total{outcome="stalled"}[30m]))
            / sum by (project) (rate(decision_broker_attempts_total[30m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of the attempts in project {{ $labels.project }} stall.
      - alert: StoreFailing
        expr: sum by (instance) (rate(decision_broker_store_errors_total[2m])) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: The store of {{ $labels.instance }} is down or its disk is full, so paid calls are refused.
