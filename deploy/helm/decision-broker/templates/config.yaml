apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "broker.labels" . | nindent 4 }}
data:
  broker.toml: |
    {{- .Values.config | nindent 4 }}
    [server]
    drain = "{{ .Values.drainSeconds }}s"
    public_url = {{ .Values.publicUrl | quote }}
    {{- if .Values.tlsSecretName }}
    [tls]
    cert = "/etc/tls/tls.crt"
    key = "/etc/tls/tls.key"
    {{- end }}
