# Put your settings in ../.env, then run "docker compose up -d" in this folder. See docs/deployment.md.
name: loginwatch

services:
  loginwatch:
    build: ..
    restart: unless-stopped
    # The status page answers to this name, for a proxy or Prometheus on the same network.
    hostname: loginwatch
    environment:
      STATUS_PORT: '9330'
    ports:
      - 127.0.0.1:9330:9330
    volumes:
      - data:/data
      # Mounted, because env_file would expand a "$" in the password.
      - type: bind
        source: ../.env
        target: /config/.env
        read_only: true
        bind:
          create_host_path: false
          selinux: z
    # The entry point needs root to open a 0600 file of any owner. It then runs the watch as user 1000, with no
    # capabilities. If user 1000 can read your .env, remove "user" and "cap_add".
    user: '0'
    cap_drop: [ALL]
    cap_add: [DAC_OVERRIDE, KILL, SETGID, SETUID]
    security_opt: ['no-new-privileges:true']
    # Traces hold secrets until they are scrubbed, so they stay off the disk until then.
    tmpfs: [/tmp]
    shm_size: 256m
    logging:
      driver: json-file
      options:
        max-size: 5m
        max-file: '3'

volumes:
  data:
