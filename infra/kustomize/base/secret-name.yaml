# Never applied. It is here so that a login's suffix also reaches the name of the Secret that its CronJob mounts.
apiVersion: v1
kind: Secret
metadata:
  name: loginwatch
  annotations:
    config.kubernetes.io/local-config: 'true'
