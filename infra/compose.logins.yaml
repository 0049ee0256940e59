# Many logins: put a NAME.env for each in ../logins, and what they share in ../logins/.env. Then, in this folder:
#
#   docker compose -f compose.yaml -f compose.logins.yaml up -d
services:
  loginwatch:
    volumes: !override
      - data:/data
      - type: bind
        source: ../logins
        target: /logins
        read_only: true
        bind:
          create_host_path: false
          selinux: z
