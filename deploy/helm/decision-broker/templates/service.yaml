apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "broker.labels" . | nindent 4 }}
spec:
  selector: {{- include "broker.labels" . | nindent 4 }}
  ports:
    - { name: grpc, port: 7411, targetPort: grpc }
    - { name: http, port: 7412, targetPort: http }
