apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: loginwatch
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: loginwatch
spec:
  schedule: '*/5 * * * *'
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 120
  jobTemplate:
    spec:
      # The schedule is the retry.
      backoffLimit: 0
      activeDeadlineSeconds: 600
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          # A Service named "login" or "status" would otherwise add variables that look like settings.
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
            runAsGroup: 1000
            fsGroup: 1000
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: loginwatch
              # Build the Dockerfile and push it to your own registry.
              image: registry.example.com/loginwatch:0.1.0
              args: [tick]
              env:
                # The top of a volume belongs to root, so it cannot be made private.
                - name: WATCH_DIR
                  value: /data/watch
              resources:
                requests: { cpu: 500m, memory: 768Mi }
                limits: { memory: 2Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - { name: settings, mountPath: /config, readOnly: true }
                - { name: data, mountPath: /data }
                - { name: tmp, mountPath: /tmp }
          volumes:
            - name: settings
              secret: { secretName: loginwatch, defaultMode: 0440 }
            - name: data
              persistentVolumeClaim: { claimName: loginwatch }
            - name: tmp
              emptyDir: { medium: Memory }
