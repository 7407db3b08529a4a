apiVersion: v2
name: decision-broker
description: Replicas of decision-broker on a PostgreSQL database that you provide
version: 0.1.0
appVersion: 0.1.0
