apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]
nameSuffix: -mail
# A minute later than the base, so that the browsers do not all start at once.
patches:
  - target: { kind: CronJob }
    patch: |
      - { op: replace, path: /spec/schedule, value: '1-59/5 * * * *' }
