# A folder for each login. "shop" and "mail" are examples: rename, copy or remove them. See docs/deployment.md.
#
#   kubectl create secret generic loginwatch-shop --from-file=.env=shop.env
#   kubectl apply -k infra/kustomize/logins
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - shop
  - mail
images:
  - name: registry.example.com/loginwatch
    # Build the Dockerfile and push it to your own registry.
    newName: registry.example.com/loginwatch
    newTag: 0.1.0
