#!/bin/sh
# The container's "loginwatch" command. It never runs loginwatch as root.
set -eu

main=/app/dist/cli/main.js

if [ "$(id -u)" != 0 ]; then
  if [ -d /logins ]; then set -- --env /logins "$@"; fi
  exec node "$main" "$@"
fi

# A private env file belongs to some user of the host, and only root can read it whoever that is. So root opens it,
# and the container's user keeps a copy in memory.
drop='setpriv --reuid 1000 --regid 1000 --clear-groups --no-new-privs'
copy=/dev/shm/loginwatch

is_env_file() {
  case $1 in /config/.env | /logins/*.[eE][nN][vV]) ;; *) false ;; esac
}

# Env files are copied. The rest is linked, since an env file may name a flow beside it.
mirror() {
  $drop mkdir -p -m 700 "$copy"
  for path in "$1"/.env "$1"/*; do
    own=$copy/${path##*/}
    if [ -f "$path" ] && is_env_file "$path"; then
      # shellcheck disable=SC2016
      cmp -s "$path" "$own" || $drop sh -c 'umask 077 && cat >"$1.$$" && mv "$1.$$" "$1"' sh "$own" <"$path"
    elif [ -e "$path" ] && [ ! -L "$own" ]; then
      $drop ln -sfn "$path" "$own"
    fi
  done
  for own in "$copy"/.env "$copy"/*; do
    [ -e "$1/${own##*/}" ] || $drop rm -f "$own"
  done
}

listing() {
  ls -lALi --full-time "$1" 2>&1 || true
}

# For as long as the command runs, so that a file that is added, changed or removed takes effect.
follow() {
  seen=$2
  while sleep 2 && kill -0 $$ 2>/dev/null; do
    now=$(listing "$1")
    if [ "$now" != "$seen" ] && mirror "$1"; then seen=$now; fi
  done
}

if [ -d /logins ]; then
  first=$(listing /logins)
  mirror /logins
  follow /logins "$first" >/dev/null 2>&1 &
  set -- --env "$copy" "$@"
elif [ -f /config/.env ]; then
  mirror /config
  set -- --env "$copy/.env" "$@"
fi
exec $drop node "$main" "$@"
