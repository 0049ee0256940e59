#!/bin/sh
# The container's "loginwatch" command. It never runs loginwatch as root.
set -eu

main=/app/dist/cli/main.js
[ "$(id -u)" = 0 ] || exec node "$main" "$@"

# A private env file belongs to some user of the host, and only root can read it whoever that is. So root opens it,
# and the container's user keeps a copy in memory.
drop='setpriv --reuid 1000 --regid 1000 --clear-groups --no-new-privs'
if [ -f /config/.env ]; then
  copy=/dev/shm/loginwatch.env
  $drop sh -c "umask 077 && cat >$copy.$$ && mv $copy.$$ $copy" </config/.env
  set -- --env "$copy" "$@"
fi
exec $drop node "$main" "$@"
