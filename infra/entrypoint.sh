#!/bin/sh
# The container's "loginwatch" command. It never runs loginwatch as root.
set -eu

main=/app/dist/cli/main.js
[ "$(id -u)" = 0 ] || exec node "$main" "$@"

# A private env file belongs to some user of the host, and only root can read it whoever that is. So root opens it,
# and the container's user keeps a copy in memory.
drop='setpriv --reuid 1000 --regid 1000 --clear-groups --no-new-privs'
if [ -f /config/.env ]; then
  $drop sh -c 'umask 077 && cat >"$1.$$" && mv "$1.$$" "$1"' sh /dev/shm/loginwatch.env </config/.env
  set -- --env /dev/shm/loginwatch.env "$@"
fi
exec $drop node "$main" "$@"
