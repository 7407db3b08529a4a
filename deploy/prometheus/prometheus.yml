global:
  scrape_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: decision-broker
    authorization: { credentials_file: /run/secrets/broker_token }
    static_configs:
      - targets: ['broker:7412']
