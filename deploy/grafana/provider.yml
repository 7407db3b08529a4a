apiVersion: 1
providers:
  - { name: decision-broker, type: file, options: { path: /etc/dashboards } }
