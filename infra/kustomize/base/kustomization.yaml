# One login: a CronJob that runs "tick", and a volume for its state. ../logins gives each its name.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - watch.yaml
  - secret-name.yaml
labels:
  - pairs:
      app.kubernetes.io/name: loginwatch
    includeTemplates: true
