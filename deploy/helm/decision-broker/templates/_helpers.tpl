{{- define "broker.labels" -}}
app.kubernetes.io/name: decision-broker
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}
