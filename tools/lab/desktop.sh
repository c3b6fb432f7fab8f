#!/bin/sh
# A session with a window manager and a bus. The agent starts beside the window manager, as it would at a real logon.
export LANG=C.UTF-8 XDG_RUNTIME_DIR="$HOME/.run"
# Whatever an application asks of the internet goes to a closed port on loopback.
export http_proxy=http://127.0.0.1:1 https_proxy=http://127.0.0.1:1 no_proxy=127.0.0.1
mkdir -p "$XDG_RUNTIME_DIR"
chmod 700 "$XDG_RUNTIME_DIR"
xsetroot -solid '#3b5368'
exec dbus-run-session -- sh -c "openbox --config-file '@LAB@/etc/openbox.xml' & exec '@LAB@/etc/startwm.sh'" >"$HOME/desktop.log" 2>&1
